"""Real recordings for tests and benchmarks, unpacked into a cache outside the checkout."""

import os
import shutil
import tempfile
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kinesphere"
MISSING = "set KINESPHERE_TEST_DATA to the folder of real recordings (see docs/development.md)"


def source() -> Path | None:
    folder = os.environ.get("KINESPHERE_TEST_DATA")
    return Path(folder).resolve() if folder else None


def unpacked(name: str) -> Path:
    """The folder that holds the files of the corpus `name`, beside its sheets."""
    root = source()
    if root is None:
        raise SystemExit(MISSING)
    files = sorted((root / name).iterdir())
    target = CACHE / "data" / f"{name}-{sum(file.stat().st_size for file in files)}"
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch) / name
            draft.mkdir()
            for file in files:
                if file.name.endswith(".tar.xz"):
                    shutil.unpack_archive(file, draft, filter="data")
                else:
                    shutil.copyfile(file, draft / file.name)
            # Another process may have unpacked the same files meanwhile.
            if not target.exists():
                draft.rename(target)
    return target
