"""What the fuzzer needs to know of a parser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

PART = b"\n~~~\n"  # between the parts of an input that stands for several files or values


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes], object]
    seeds: Sequence[bytes]  # each must be accepted
    real: Sequence[bytes] = ()  # cut from real files, and so perhaps refused
    libraries: tuple[str, ...] = ()  # whose coverage guides the search too
