"""Labels from the files' paths."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from corpus.labels.paths import archive_suffix, spellings
from corpus.labels.values import FIELDS, Labelling, Labels, clean
from labs.errors import InputError

MAX_LENGTH = 200
MAX_WILDCARDS = 8
_MAX_STEPS = 3_000_000  # of matching one path: about 20 ms
_TOKEN = re.compile(r"(\{[^{}]*\}|\*\*/|\*+)")
_GLASGOW_EMOTIONS = {"an": "angry", "ha": "happy", "nu": "neutral", "sa": "sad"}


def _glasgow(labels: Labels, _: str) -> Labels:
    emotion = labels.get("emotion", "")
    return {**labels, "emotion": _GLASGOW_EMOTIONS.get(emotion, emotion)}


def _mpi(labels: Labels, file: str) -> Labels:
    """The acting task is a code in the file's name; narrations have none of their own."""
    codes = set(file.lower().split("_")[1:3])
    tasks = {"nonverbal": {"nv", "al", "so"}, "sentence": {"ft", "ch", "na", "nr", "sp"}}
    return {**labels, "action": next((t for t in tasks if tasks[t] & codes), "narration")}


@dataclass(frozen=True)
class Preset:
    pattern: str
    refine: Callable[[Labels, str], Labels] = lambda labels, _: labels


PRESETS = {
    "emilya": Preset("{action}/{emotion}/{actor}/*.bvh"),
    "glasgow": Preset("{actor}_{action}_{emotion}_{take}_fin.ptd", _glasgow),
    "mpi": Preset("{actor}/{emotion}/*.bvh", _mpi),
    "bandai": Preset("dataset-*_{action}_{emotion}_{take}.bvh"),
}


def _pieces(pattern: str) -> list[str]:
    """Text, and between each two a label or a star."""
    return _TOKEN.split(pattern.replace("\\", "/").removeprefix("./").lstrip("/"))


def _bounded(pattern: str) -> Callable[[str], str]:
    """Gives the end of a path that the pattern can reach, if it can be matched in good time.

    Matching tries each choice among the places at which a label or star could end.
    """
    pieces = _pieces(pattern)
    ends = [text for text in pieces[2::2] if text[:1] not in ("", "/")]
    stops = re.compile(f"(?={'|'.join(map(re.escape, ends)) or '(?!)'})", re.IGNORECASE)
    free, depth = pieces.count("**/"), "".join(pieces).count("/") + 1

    def reach(path: str) -> str:
        folders = path.split("/")
        tail = path if free else "/".join(folders[-depth:])
        ways = math.comb(len(folders) + free, free + 1) if free else 1
        places = len(stops.findall(tail))
        if ways * math.comb(places, min(len(ends), places // 2)) * len(tail) > _MAX_STEPS:
            raise InputError("the pattern could split it in too many ways: use fewer stars")
        return tail

    return reach


def _compile(pattern: str, lazy: str) -> re.Pattern[str]:
    """It matches the end of a path, so that folders above the corpus do not matter."""
    pieces = _pieces(pattern)
    if len(pieces) // 2 > MAX_WILDCARDS:
        raise InputError(f"a pattern may have {MAX_WILDCARDS} labels and stars at most")
    expression, seen = "", set()
    for place, piece in enumerate(pieces):
        name = piece.strip("{} ").lower()
        if place % 2 == 0:
            if not piece and 0 < place < len(pieces) - 1 and pieces[place - 1] != "**/":
                raise InputError("the pattern needs something between two labels or stars")
            expression += re.escape(piece)
        elif piece.startswith("*"):
            expression += f"(?:[^/]+/)*{lazy}" if piece == "**/" else f"[^/]*{lazy}"
        elif name in FIELDS:
            expression += f"(?P={name})" if name in seen else f"(?P<{name}>[^/]+{lazy})"
            seen.add(name)
        else:
            raise InputError(f"the pattern has {piece}, but labels are: {', '.join(FIELDS)}")
    if not seen:
        raise InputError(
            f"the pattern '{pattern}' has no label such as {{emotion}}, "
            f"and is none of the presets {', '.join(PRESETS)}"
        )
    # A pattern that ends in a label leaves the file's suffix out of it.
    suffix = "" if pieces[-1] or pieces[-2].startswith("*") else r"\.\w+"
    return re.compile(f"(?:^|/){expression}{suffix}$", re.IGNORECASE)


def from_pattern(pattern: str, names: Iterable[str]) -> Labelling:
    """`pattern` is a preset's name, or a path such as `{action}/{emotion}/{actor}/*.bvh`."""
    if len(pattern) > MAX_LENGTH:
        raise InputError(f"a pattern may have {MAX_LENGTH} characters at most")
    preset = PRESETS.get(pattern.strip().lower(), Preset(pattern.strip()))
    shortest, longest = _compile(preset.pattern, "?"), _compile(preset.pattern, "")
    result, names, reach = Labelling(), sorted(names), _bounded(preset.pattern)

    def read(path: str) -> Labels | None:
        one = shortest.search(path := reach(path))
        other = one and longest.search(path)
        return preset.refine(_labels(one, other), path.split("/")[-1]) if one and other else None

    for name in names:
        try:
            if (labels := _through_archives(name, read)) is not None:
                result.labels[name] = labels
        except InputError as error:
            result.problems[name] = str(error)
    if names and not result.labels and not result.problems:
        raise InputError(f"the pattern '{preset.pattern}' fits no file, such as '{names[0]}'")
    return result


def _through_archives(name: str, read: Callable[[str], Labels | None]) -> Labels | None:
    """An archive may stand for a folder, or only wrap the files. Where that matters, say so."""
    parts = name.split("/")
    archives = [place for place, part in enumerate(parts[:-1]) if archive_suffix(part)]
    if not archives:
        return read(name)
    if (inside := read("/".join(parts[archives[-1] + 1 :]))) is not None:
        return inside
    # An archive named as the folder inside it only wraps that folder.
    wraps = {at for at in archives if parts[at].startswith(f"{parts[at + 1]}.")}
    paths = spellings("/".join(part for at, part in enumerate(parts) if at not in wraps))
    found = [labels for labels in map(read, paths[:2]) if labels is not None]
    if len(found) == 2 and found[0] != found[1]:
        archive = parts[archives[-1]]
        raise InputError(
            f"by the pattern, {archive} may or may not count as a folder: "
            f"put it in the pattern, such as {{actor}}{archive_suffix(archive)}/ "
            f"or *{archive_suffix(archive)}/"
        )
    return found[0] if found else read(name)


def _labels(one: re.Match[str], other: re.Match[str]) -> Labels:
    for field, value in one.groupdict().items():
        if value != other[field]:
            raise InputError(f"by the pattern, its {field} could be '{value}' or '{other[field]}'")
    return clean(one.groupdict())
