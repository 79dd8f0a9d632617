"""Reading the names of joints and markers, however a system spells them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from corpus.motion.model import MotionError

SIDES = ("left", "right")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PREFIX = re.compile(r"[^_ .-]+[_ .-]+(?=.)")
_UNLABELLED = re.compile(r"unlabell?ed|unnamed|\*\d", re.I)
_SIDE_WORDS = dict.fromkeys(("l", "lt", "left"), "left") | dict.fromkeys(
    ("r", "rt", "right"), "right"
)
# MikuMikuDance's standard bones, longer names first.
_JAPANESE = {
    "左": "left",
    "右": "right",
    "手首": "wrist",
    "足首": "ankle",
    "ひじ": "elbow",
    "ひざ": "knee",
    "捩": "twist",
    "腕": "arm",
    "足": "leg",
    "首": "neck",
    "頭": "head",
}
_JAPANESE_WORD = re.compile("|".join(_JAPANESE))
_CORNERS = ("fl", "fr", "bl", "br", "lf", "rf", "lb", "rb")  # as in `Head_FL`
_MAX_LENGTH = 120
_WHOLE_BODY = 12  # two subjects that share this many names are two people, not a person and a prop


class Name(NamedTuple):
    side: str  # "left", "right" or ""
    stem: str  # the rest, in lower case, with letters and digits only


def without_prefixes(names: Sequence[str]) -> tuple[str, ...]:
    """Distinct names without their subject or rig: `Anna:C7`, `Bip01 Head`, `Anna_LASI`."""
    split = [name.replace("|", ":").rpartition(":") for name in names]
    plain = [name.strip()[-_MAX_LENGTH:] for _, _, name in split]
    while prefix := _shared_prefix(plain):
        plain = [name.removeprefix(prefix) or name for name in plain]
    repeated = sum(count > 1 for count in Counter(plain).values())
    owners = {owner for owner, _, _ in split}
    if repeated >= max(_WHOLE_BODY, 0 if len(owners) > 1 else 0.3 * len(names)):
        raise MotionError("the file holds more than one person: export each to a file of their own")
    seen: Counter[str] = Counter()
    distinct = []
    for name in plain:
        seen[name] += 1
        distinct.append(name if name and seen[name] == 1 else f"{name}#{seen[name]}")
    return tuple(distinct)


def _shared_prefix(names: list[str]) -> str | None:
    # Stray markers can outnumber the actor's own.
    names = [name for name in names if not _UNLABELLED.match(name)]
    starts = Counter(match[0] for name in names if (match := _PREFIX.match(name)))
    for prefix, count in starts.most_common(1):
        rests = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
        numbered = sum(rest[:1].isdigit() for rest in rests) > count / 2
        sided = prefix.rstrip("_ .-").lower() in _SIDE_WORDS
        if count >= max(_WHOLE_BODY, len(names) / 2) and not numbered and not sided:
            return prefix
    return None


@lru_cache(maxsize=64)
def parse(names: tuple[str, ...]) -> tuple[Name, ...]:
    """Split the side off each name. A lone letter, as in `lfemur`, counts if the twin exists."""
    english = [_JAPANESE_WORD.sub(lambda word: f" {_JAPANESE[word[0]]} ", name) for name in names]
    words = [[word.lower() for word in _WORD.findall(name)] for name in english]
    glued = {"".join(parts) for parts in words}
    return tuple(_parse(parts, glued) for parts in words)


def _parse(words: list[str], glued: set[str]) -> Name:
    for index, word in enumerate(words):
        others = "".join(words[:index] + words[index + 1 :])
        if word in _SIDE_WORDS:
            return Name(_SIDE_WORDS[word], others)
        if word in _CORNERS and others in ("head", "hip", "waist", "pelvis"):
            return Name(_SIDE_WORDS[word.strip("fb")], others + word.strip("lr"))
    whole = "".join(words)
    for side, other in (SIDES, SIDES[::-1]):
        if side in whole:
            return Name(side, whole.replace(side, "", 1))
        if whole[:1] == side[0] and other[0] + whole[1:] in glued:
            return Name(side, whole[1:])
        if whole[-1:] == side[0] and whole[:-1] + other[0] in glued:
            return Name(side, whole[:-1])
    return Name("", whole)
