"""`python -m tests.upgrade.make` writes this version's archive, and what it must always give."""

import hashlib
import io
import json
import lzma
import os
import sys
import tarfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

ARCHIVES = Path(__file__).with_name("archives")
KEY = hashlib.sha256(b"the sample's key, which guards nothing").hexdigest()
# No user fills these: they hold what is under way, or counts that soon expire.
PASSING = {"labs_attempt", "labs_leftover", "analysis_loosefolder"}


def _unpacked(archive):
    import pyarrow.parquet as pq

    with tarfile.open(archive) as tar:
        for member in tar:
            content = io.BytesIO(tar.extractfile(member).read())
            if member.name.endswith(".parquet"):
                yield str(pq.read_table(content).to_pydict()).encode()
            elif zipfile.is_zipfile(content):
                with zipfile.ZipFile(content) as inner:
                    yield from map(inner.read, inner.namelist())
            else:
                yield content.getvalue()


def make(folder):
    settings = {"KINESPHERE_HOME": str(folder / "home"), "KINESPHERE_SECRET_KEY": KEY}
    for name in [name for name in os.environ if name.startswith("KINESPHERE_")]:
        del os.environ[name]
    os.environ.update(settings, DATABASE_URL="", REDIS_URL="")
    from kinesphere import startup

    startup.open_database()
    from kinesphere.backups import schema
    from kinesphere.backups.writing import back_up
    from tests.upgrade import observing, sample

    sample.fill(folder)
    back_up(archive := folder / "sample.tar", lambda *_: None)
    local = [str(place).encode() for place in (folder, Path(__file__).parents[2], sys.prefix)]
    assert not any(path in part for part in _unpacked(archive) for path in local), "a local path"
    empty = {m._meta.db_table for m in observing.our_models() if not m._base_manager.exists()}
    ours = [each for each in schema.applied() if each[0] in observing.OURS]
    record = {
        "migrations": {".".join(each): observing.migration(*each) for each in ours},
        "columns": observing.columns(),
        "files": observing.stored(),
        "readings": observing.readings(),
        "downloads": observing.downloads(client := observing.browser()),
        "pages": observing.pages(client),
    }
    target = ARCHIVES / f"{version('kinesphere')}.tar.xz"
    target.write_bytes(lzma.compress(archive.read_bytes(), preset=9 | lzma.PRESET_EXTREME))
    (ARCHIVES / f"{version('kinesphere')}.json").write_text(json.dumps(record, indent=1) + "\n")
    print(f"{target.name}: {target.stat().st_size // 1000} kB, {len(record['pages'])} pages")
    if empty - PASSING:
        sys.exit(f"tests/upgrade/sample.py must also fill: {', '.join(sorted(empty - PASSING))}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make(Path(scratch))
