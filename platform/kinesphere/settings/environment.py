"""Where the installation lives."""

from pathlib import Path

import environ

env = environ.Env()

HOME = Path(env.str("KINESPHERE_HOME", "") or "~/.kinesphere").expanduser().resolve()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# Locks, pipes and request counts: nothing that a backup needs.
RUN_FOLDER = HOME / "run"

# The address that a proxy in front of the server answers at.
PUBLIC_URL = env.str("KINESPHERE_URL", "").rstrip("/")
