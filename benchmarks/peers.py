"""Peers run in environments of their own, so that none becomes a dependency."""

import subprocess
import sys
from pathlib import Path

from benchmarks.realdata import CACHE


def peer_python(name: str, *requirements: str) -> Path:
    """The interpreter of a cached environment that has `requirements`."""
    folder = CACHE / "peers" / name
    python, stamp = folder / "bin" / "python", folder / "requirements.txt"
    wanted = "\n".join(requirements)
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [str(python), "-m", "pip", "install", "--quiet", *requirements]
        subprocess.run(install, check=True, stdout=sys.stderr)
        stamp.write_text(wanted)
    return python
