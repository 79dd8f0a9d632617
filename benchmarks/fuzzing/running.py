"""One target under libFuzzer, in a process of its own."""

import gc
import hashlib
import json
import os
import resource
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from types import FunctionType

import atheris
from numba.core.dispatcher import Dispatcher

from benchmarks.fuzzing.mutations import mutate
from benchmarks.fuzzing.target import Target
from benchmarks.fuzzing.targets import TARGETS
from labs.errors import InputError

MAX_BYTES = 2**16  # of an input
MAX_SECONDS, MAX_GROWTH = 2.0, 200 * 2**20  # for an input
_OURS = ("corpus.", "studies.", "analysis.", "frontend.", "labs.")


def _clock() -> float:
    """CPU seconds, with those of the process that reads a workbook."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak


def _instrument(also: tuple[str, ...]) -> None:
    """All of our functions but the kernels, whose instrumented code numba could not compile."""
    objects = gc.get_objects()
    kernels = {each.py_func for each in objects if issubclass(type(each), Dispatcher)}
    functions = {each for each in objects if type(each) is FunctionType} - kernels
    for function in sorted(functions, key=lambda each: each.__qualname__):
        if f"{function.__globals__.get('__name__')}.".startswith(_OURS + also):
            atheris.instrument_func(function)


class Run:
    def __init__(self, name: str, target: Target, result: Path, kept: Path, seconds: float) -> None:
        self.name, self.target, self.result, self.kept = name, target, result, kept
        self.findings: dict[str, str] = {}
        self.executions = self.accepted = 0
        self.slowest, self.seconds = 0.0, seconds
        self.began = self.saved = _clock()

    def read(self, data: bytes) -> None:
        began, peak = _clock(), _peak_bytes()
        self.executions += 1
        try:
            self.target.read(data)
            self.accepted += 1
        except InputError:
            pass
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in a library's Rust is no Exception.
            frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
            ours = [f for f in frames if f.f_globals.get("__name__", "").startswith(_OURS)]
            last = (ours or frames)[-1]
            place = f"{last.f_globals['__name__']}.{last.f_code.co_name}"
            self.find(f"{type(error).__name__} in {place}", data)
        now = _clock()
        self.slowest = max(self.slowest, now - began)
        if now - began > MAX_SECONDS:
            self.find("slow", data)
        if _peak_bytes() - peak > MAX_GROWTH:
            self.find("memory", data)
        if now - self.saved > 1 or now - self.began > self.seconds:
            self.save(now)

    def find(self, what: str, data: bytes) -> None:
        if what not in self.findings:
            path = self.kept / f"{self.name}-{hashlib.sha256(data).hexdigest()[:8]}"
            path.write_bytes(data)
            self.findings[what] = str(path)

    def save(self, now: float) -> None:
        """Often, so that the figures outlive the process. It ends here once its time is up."""
        self.saved, finished = now, now - self.began > self.seconds
        figures = {
            "seconds": round(now - self.began, 1),
            "executions": self.executions,
            "accepted": self.accepted,
            "slowest_seconds": round(self.slowest, 2),
            "peak_mb": _peak_bytes() >> 20,
            "findings": self.findings,
            "finished": finished,
        }
        self.result.write_text(json.dumps(figures))
        if finished:
            os._exit(0)


def fuzz(name: str, target: Target, scratch: Path, kept: Path, seconds: float, seed: int) -> None:
    # This also loads the modules and compiles the kernels, before anything is timed.
    for data in target.seeds:
        target.read(data)
    for data in target.real:
        with suppress(InputError):
            target.read(data)
    (corpus := scratch / "corpus").mkdir()
    for number, data in enumerate([*target.seeds, *target.real]):
        (corpus / str(number)).write_bytes(data)
    _instrument(target.libraries)
    flags = {
        "seed": seed,
        "max_len": MAX_BYTES,
        "len_control": 0,
        "mutate_depth": 2,  # more changes at once leave hardly an input that is read to its end
        "timeout": 120,  # seconds by the clock, on a machine that may be busy
        "rss_limit_mb": 2048,
        "artifact_prefix": f"{kept / name}-",
    }
    run = Run(name, target, scratch / "result.json", kept, seconds)
    arguments = [name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, run.read, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    name, scratch, path, *budget = sys.argv[1:]
    target = TARGETS[name][0](Path(scratch))
    if budget:
        fuzz(name, target, Path(scratch), Path(path), float(budget[0]), int(budget[1]))
    else:
        target.read(Path(path).read_bytes())
