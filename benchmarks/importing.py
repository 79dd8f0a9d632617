"""`kinesphere import` of a corpus of Emilya's size, against pybvh only reading it on one core.

The clips are five-second windows of the real MPI recordings, all different. The time is the whole
command's: start-up, keeping the originals, reading, storing and the MLBNS features.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers import peer_python
from benchmarks.realdata import CACHE, unpacked

CLIPS, FRAMES = 8206, 600
PATTERN = "{actor}/{emotion}/*.bvh"
_PEER = """
import pathlib, sys, pybvh
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.bvh")):
    pybvh.read_bvh_file(str(path)).node_positions()
"""


def _windows() -> Iterator[tuple[Path, bytes]]:
    root, takes = unpacked("mpi"), []
    for path in sorted(root.rglob("*.bvh")):
        head, _, motion = path.read_bytes().partition(b"Frames:")
        _, rate, _reference, *rows = motion.splitlines()
        if len(rows) > FRAMES + 60 and b"#IND" not in motion:  # pybvh refuses that NaN
            takes.append((path.relative_to(root), head + b"Frames: %d\n" % FRAMES + rate, rows))
    for start in count():
        for path, head, rows in takes:
            content = b"\n".join([head, *rows[start : start + FRAMES], b""])
            yield path.with_stem(f"{path.stem}-{start}"), content


def _write(folder: Path, clips: int) -> Path:
    for path, content in islice(_windows(), clips):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    os.sync()
    return folder


def _import(folder: Path, home: Path, clips: int) -> tuple[float, float]:
    """Seconds, and the peak memory of any one process in MB."""
    command = [str(Path(sys.executable).with_name("kinesphere")), "import", str(folder), "--json"]
    command += ["--corpus", "Takes", "--pattern", PATTERN]
    environment = {**os.environ, "KINESPHERE_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
    # A small go-between, since a child's peak memory starts at its parent's.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.monotonic()
    printed = subprocess.check_output([sys.executable, "-c", measure, *command], env=environment)
    seconds, (outcome, peak) = time.monotonic() - start, printed.splitlines()
    if json.loads(outcome)["imported"] != clips:
        raise SystemExit(f"not every clip was imported: {outcome[:200]!r}")
    return seconds, int(peak) / 1024


def _cpu() -> float:
    """Seconds that all processes started from here have used, once they have ended."""
    times = os.times()
    return times.children_user + times.children_system


def run() -> dict[str, float]:
    python = peer_python("pybvh", "pybvh==0.9.0")
    with TemporaryDirectory(dir=CACHE) as scratch:
        root = Path(scratch)
        few, tenth, whole = (_write(root / f"takes-{n}", n) for n in (4, CLIPS // 10, CLIPS))
        _import(few, root / "warm", 4)  # numba compiles once for an installation
        _, tenth_mb = _import(tenth, root / "tenth", CLIPS // 10)
        before = _cpu()
        ours, whole_mb = _import(whole, root / "whole", CLIPS)
        between = _cpu()
        start, one_core = time.monotonic(), {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([python, "-c", _PEER, whole], check=True, env=one_core)
        theirs = time.monotonic() - start
    return {
        "vs_pybvh_read": round(theirs / ours, 2),
        "seconds": round(ours, 1),
        "pybvh_seconds": round(theirs, 1),
        "cpu_seconds": round(between - before, 1),
        "pybvh_cpu_seconds": round(_cpu() - between, 1),
        "peak_mb": round(whole_mb),
        "peak_mb_at_a_tenth": round(tenth_mb),
    }
