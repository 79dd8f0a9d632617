"""Which of a file's joints stands for which canonical one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from corpus.motion.capture import Skeleton
from corpus.motion.model import MotionError, Note
from corpus.motion.names import SIDES

ARM, LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")


def both(*joints: str) -> tuple[str, ...]:
    return tuple(f"{side}_{joint}" for side in SIDES for joint in joints)


ASKED_JOINTS = ("head", "neck", *both(*ARM), *both(*LEG, "toe"))
REQUIRED_JOINTS = both(*ARM) + both("hip")


class UnsureMapping(MotionError):
    """A person must say which joint is which, once for each `signature`."""

    def __init__(self, message: str, signature: str, question: dict[str, Any]) -> None:
        super().__init__(message)
        self.signature = signature
        self.question = question

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.signature, self.question)


@dataclass(frozen=True, eq=False)
class Layout:
    skeleton: Skeleton
    nodes: Mapping[str, int]  # canonical joint or landmark -> node of the skeleton
    note: Note
    back: tuple[int, ...] = ()  # loose points along the spine, in any order
    sided: bool = True  # false where left and right are only a guess

    def has(self, *joints: str) -> bool:
        return all(joint in self.nodes for joint in joints)
