"""Where the installation lives."""

import re

import environ

from kinesphere import startup
from labs.errors import InputError


class Unusable(SystemExit, InputError):
    """One line, both from the `kinesphere` command and from any other program that loads these."""


env = environ.Env()

HOME = startup.home()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

# Locks, pipes, caches and request counts: nothing that a backup needs.
RUN_FOLDER = HOME / "run"

# The address that a proxy in front of the server answers at.
PUBLIC_URL = env.str("KINESPHERE_URL", "").strip().rstrip("/").lower()
if PUBLIC_URL and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", PUBLIC_URL):
    raise Unusable("KINESPHERE_URL must look like https://kinesphere.example.org, with no path")
PROXY_SENDS_FILES = env.bool("KINESPHERE_PROXY_SENDS_FILES", False)
METRICS_TOKEN = env.str("KINESPHERE_METRICS_TOKEN", "")
