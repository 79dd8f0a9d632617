"""Reading real BVH clips to positions, against pybvh, in CPU time on one core.

We run the whole of `read_file`: parsing, kinematics, mapping, orientations and clean-up. pybvh
parses and computes positions. It refuses the Bandai files, so they are timed for us alone.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.peers import peer_python
from benchmarks.realdata import unpacked
from corpus.motion.reading import read_file

ROUNDS = 3
CLIPS = 120  # of each corpus, at most

_PEER = """
import json, sys, time
import pybvh

def read(path):
    return len(pybvh.read_bvh_file(path).node_positions())

paths = json.load(sys.stdin)
read(paths[0])
start = time.process_time()
frames = sum(map(read, paths))
print(frames / (time.process_time() - start))
"""


def _clips(corpus: str) -> list[Path]:
    """An even spread of the corpus, without the files whose Windows NaN pybvh refuses."""
    paths = sorted(unpacked(corpus).rglob("*.bvh"))
    spread = paths[:: len(paths) // CLIPS + 1]
    return [path for path in spread if b"#IND" not in path.read_bytes()]


def _ours(paths: list[Path]) -> float:
    read_file(paths[0])
    start = time.process_time()
    frames = sum(read_file(path).frames for path in paths)
    return frames / (time.process_time() - start)


def _theirs(python: Path, paths: list[Path]) -> float:
    done = subprocess.run(
        [python, "-c", _PEER],
        input=json.dumps([str(path) for path in paths]),
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return float(done.stdout)


def run() -> dict[str, float]:
    """Frames a second, each the best of a few alternating rounds. `vs_pybvh` is the worst ratio."""
    python = peer_python("pybvh", "pybvh==0.9.0")
    figures: dict[str, float] = {}
    ratios = []
    for corpus in ("mpi", "gait"):
        paths = _clips(corpus)
        print(f"{corpus}: {len(paths)} clips", file=sys.stderr)
        rounds = [(_ours(paths), _theirs(python, paths)) for _ in range(ROUNDS)]
        ours, theirs = map(max, zip(*rounds, strict=True))
        figures |= {f"{corpus}_frames_per_s": round(ours), f"{corpus}_pybvh": round(theirs)}
        ratios.append(ours / theirs)
    paths = _clips("bandai")
    figures["bandai_frames_per_s"] = round(max(_ours(paths) for _ in range(ROUNDS)))
    return {"vs_pybvh": round(min(ratios), 2), **figures}
