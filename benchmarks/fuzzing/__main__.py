"""Fuzz each parser in turn, and print the figures last, as JSON.

A finding is any exception but an InputError, an input that takes more than 2 s or 200 MB, or the
death of the process. Its input is kept, and `--replay` reads it again.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.fuzzing.targets import TARGETS
from benchmarks.peers import peer_python
from benchmarks.realdata import CACHE


def _environment(home: Path) -> dict[str, str]:
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if not find_spec("atheris"):
        peer = peer_python("atheris", "atheris>=3").parent.parent
        paths += map(str, peer.glob("lib/*/site-packages"))
    return {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "KINESPHERE_HOME": str(home),
        "DATABASE_URL": "",
        "REDIS_URL": "",
        "OPENBLAS_NUM_THREADS": "1",
        # The cache does not tell kernels that check their bounds from those that do not.
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CACHE_DIR": str(CACHE / "fuzzing" / "numba"),
    }


def _child(folder: Path, *arguments: object, capture: bool = True) -> str:
    command = [sys.executable, "-m", "benchmarks.fuzzing.running", *map(str, arguments)]
    errors = subprocess.PIPE if capture else None
    done = subprocess.run(command, env=_environment(folder / "home"), stderr=errors)
    return (done.stderr or b"").decode(errors="replace")


def fuzz(name: str, seconds: float, seed: int, kept: Path) -> dict[str, Any]:
    """A process for each target, since libFuzzer never returns."""
    with tempfile.TemporaryDirectory(prefix="kinesphere-fuzzing-") as scratch:
        log = _child(Path(scratch), name, scratch, kept, seconds, seed)
        result = Path(scratch, "result.json")
        figures: dict[str, Any] = {"seconds": 0, "executions": 0, "accepted": 0, "findings": {}}
        figures |= json.loads(result.read_text()) if result.exists() else {}
    if not figures.pop("finished", False):
        (kept / f"{name}.log").write_text(log)
        figures["findings"]["the process died or hung"] = str(kept / f"{name}.log")
    edges = [int(count) for count in re.findall(r" cov: (\d+)", log)] or [0]
    seeded = re.search(r"INITED cov: (\d+)", log)
    return {**figures, "seed_edges": int(seeded[1]) if seeded else 0, "edges": max(edges)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzzing", description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="of CPU time, less start-up")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=CACHE / "fuzzing" / "findings")
    parser.add_argument("--replay", type=Path, metavar="FINDING")
    options = parser.parse_args()
    if options.replay:
        with tempfile.TemporaryDirectory(prefix="kinesphere-fuzzing-") as scratch:
            name = options.replay.name.partition("-")[0]
            _child(Path(scratch), name, scratch, options.replay, capture=False)
        return
    options.keep.mkdir(parents=True, exist_ok=True)
    each = 60 * options.minutes / sum(TARGETS[name][1] for name in options.only)
    results = {}
    for name in options.only:
        found = results[name] = fuzz(name, each * TARGETS[name][1], options.seed, options.keep)
        print(
            f"{name:10}{found['seconds']:5.0f} s{found['executions']:10,} executions"
            f"{found['accepted']:9,} accepted{found['edges']:6,} edges ({found['seed_edges']:,} "
            f"from seeds){len(found['findings']):3} findings",
            *(f"\n    {what}: {where}" for what, where in found["findings"].items()),
            flush=True,
        )
    totals = {
        key: round(sum(r[key] for r in results.values())) for key in ("seconds", "executions")
    }
    findings = sum(len(result["findings"]) for result in results.values())
    print(json.dumps({**totals, "findings": findings, "targets": results}))
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
