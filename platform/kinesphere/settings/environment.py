"""Where the installation lives."""

import environ

from kinesphere import startup

env = environ.Env()

HOME = startup.home()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# Locks, pipes, caches and request counts: nothing that a backup needs.
RUN_FOLDER = HOME / "run"

# The address that a proxy in front of the server answers at.
PUBLIC_URL = env.str("KINESPHERE_URL", "").rstrip("/")
PROXY_SENDS_FILES = env.bool("KINESPHERE_PROXY_SENDS_FILES", False)
METRICS_TOKEN = env.str("KINESPHERE_METRICS_TOKEN", "")
