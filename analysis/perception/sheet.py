"""Ratings from elsewhere: a sheet with a row a rating, or with a row of vote counts a clip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
import pandas as pd

from analysis.perception.cells import DONT_KNOW, as_numbers, as_words, decimal_marks, word_key
from analysis.perception.ratings import Kind, Question, Ratings
from corpus.sheets import TOTAL, letters, naming, read_columns
from labs.errors import InputError

COLUMNS = {
    "rater": (
        "rater id",
        "participant",
        "participant id",
        "subject",
        "worker",
        "worker id",
        "judge",
    ),
    "stimulus": ("stimulus id", "clip", "clip id", "video", "item", "file"),
    "intended": ("intended emotion", "expressed", "expressed emotion", "target", "truth"),
    "response": ("answer", "choice", "perceived", "perceived emotion"),
    "actor": ("actor id", "performer"),
    "action": (),
    "pool": (),
    "condition": (),
    "age": (),
    "gender": ("sex",),
}
MOST_LABELS, MOST_SCALES, MOST_VOTES = 60, 100, 2_000_000
_CODES = ("rater", "stimulus", "actor")
_POINTS: dict[Kind, range] = {"multiple": range(2), "agreement": range(1, 6)}
_TALLY = re.compile(r"n|((n|total|number of)[\W_]*)?(votes|raters|ratings|count)", re.I)
_BOOKKEEPING = re.compile(
    r"(^|[\W_])(id|rt|time|timestamp|trial|order|position|index|block|duration)($|[\W_])"
)


@dataclass(frozen=True)
class Sheet:
    ratings: Ratings
    raters: pd.DataFrame  # their demographics
    remarks: list[str]


def read_ratings(data: bytes, name: str, scales: Sequence[str] = ()) -> Sheet:
    """`scales` names the columns of numbers to analyse, where not all of them are answers."""
    found = read_columns(data, name, COLUMNS, ["stimulus"])
    with naming(name):
        if not found.lines:
            raise InputError("there are no ratings below the header")
        known = {
            column: as_words(cells, found.lines, column in _CODES)
            for column, cells in found.wanted.items()
        }
        others = {heading: as_words(cells, found.lines) for heading, cells in found.others.items()}
        return _sheet(known, others, scales)


def _frame(known: dict[str, pd.Series]) -> pd.DataFrame:
    frame = pd.DataFrame(known)
    for column in ("stimulus", "rater"):
        if column in frame and frame[column].isna().any():
            raise InputError(f"line {frame[column].isna().idxmax()} names no {column}")
    for column in (c for c in ("intended", "actor", "action") if c in frame):
        first = frame.groupby("stimulus")[column].transform("first")
        if (odd := frame[column].notna() & (frame[column] != first)).any():
            line = int(odd.index[odd][0])
            raise InputError(
                f"line {line}: stimulus '{frame['stimulus'][line]}' has '{frame[column][line]}' as "
                f"its {column}, but '{first[line]}' further up: give each stimulus a name of its "
                "own"
            )
        frame[column] = first
    return frame.rename(columns={"stimulus": "clip"})


def _check_options(options: list[str], intended: list[str]) -> None:
    if max(len(options), len(intended)) > MOST_LABELS:
        raise InputError(f"there are more than {MOST_LABELS} different emotions")
    if intended and options and not set(intended) & set(options):
        raise InputError(
            f"no answer, such as '{options[0]}', is an intended emotion, such as '{intended[0]}'"
        )
    for meant in sorted(set(intended) - set(options)):
        for given in sorted(set(options) - set(intended)):
            shared = len(commonprefix([meant.casefold(), given.casefold()]))  # noqa: RUF071
            if shared >= max(3, 0.6 * min(len(meant), len(given))):
                raise InputError(
                    f"'{meant}' is intended but '{given}' is answered: spell them alike"
                )


def _chosen(frame: pd.DataFrame, intended: list[str]) -> Question:
    """From a column of words, in which ";" or "|" or "," separates several."""
    spelling = {word_key(name): name for name in intended}
    cells, parts = frame["response"], dict[str, list[str]]()
    for text in cells.value_counts().index:
        words = [text] if word_key(text) in spelling else re.split(r"\s*[;|,]\s*", text)
        named = (word for word in words if word and letters(word) not in DONT_KNOW)
        parts[text] = [spelling.setdefault(word_key(word), word) for word in named]
    given = sorted({word for words in parts.values() for word in words})
    _check_options(given, intended)
    options = [*intended, *(word for word in given if word not in intended)]
    if not options:
        raise InputError("there are no answers under 'response'")
    frame["unsure"] = cells.isin([text for text, words in parts.items() if not words])
    unsure = "unsure" * bool(frame["unsure"].any())
    if max(map(len, parts.values())) < 2:
        frame["response"] = cells.map({text: words[0] for text, words in parts.items() if words})
        return Question("Emotion", "single", dict.fromkeys(options, "response"), dont_know=unsure)
    for option in options:
        frame[f"chose:{option}"] = cells.isin(
            [text for text, words in parts.items() if option in words]
        )
    return Question("Emotions", "multiple", {o: f"chose:{o}" for o in options}, dont_know=unsure)


def _emotion_columns(headings: list[str], intended: list[str]) -> dict[str, str]:
    """Each emotion's heading, which is its name, with or without "emotion" before it."""
    names = {letters(name): name for name in intended}
    found = {}
    for heading in headings:
        bare = re.sub(r"(?i)^emotions?[\W_]+", "", heading)
        if letters(bare) in names or bare != heading:
            found[names.get(letters(bare), bare)] = heading
    return found if len(found) > 1 else {}


def _counted(
    frame: pd.DataFrame, counts: pd.DataFrame, emotions: dict[str, str], intended: list[str]
) -> Sheet:
    """`emotions` names them by heading. Other columns are further answers, or totals."""
    if len(totals := frame.index[frame["clip"].str.fullmatch(TOTAL)]):
        raise InputError(f"line {totals[0]} holds totals: delete it")
    counts = counts.fillna(0)
    further = [heading for heading in counts.columns if heading not in emotions]
    counts = counts.drop(columns=[h for h in further if TOTAL.fullmatch(h) or _TALLY.fullmatch(h)])
    summed = counts.sum(axis=1)
    sums = [h for h in further if h in counts and (2 * counts[h] == summed).all()]
    further = [heading for heading in further if heading in counts and heading not in sums]
    counts = counts.drop(columns=sums).rename(columns=emotions)
    if len(twice := counts.columns[counts.columns.duplicated()]):
        raise InputError(f"two columns count the votes for '{twice[0]}': delete one")
    counts = counts[sorted(counts.columns)]
    if ((counts < 0) | (counts % 1 != 0)).any(axis=None) or counts.to_numpy().sum() > MOST_VOTES:
        raise InputError(
            f"without a column 'rater', it must hold counts of votes, {MOST_VOTES:,} at most"
        )
    _check_options(list(counts.columns), intended)
    cell = np.repeat(np.arange(counts.size), counts.to_numpy(int).ravel())
    frame = frame.iloc[cell // counts.shape[1]].assign(
        response=counts.columns[cell % counts.shape[1]]
    )
    label = Question("Emotion", "single", dict.fromkeys(counts.columns, "response"))
    remarks = [
        "The sheet held counts of votes, so intervals cannot allow for differences between raters."
    ]
    if further:
        remarks.append(f"Columns that were taken for votes too: {', '.join(further)}.")
    return Sheet(Ratings(frame.reset_index(drop=True), label), pd.DataFrame(), remarks)


def _describes(values: pd.Series, owner: pd.Series) -> bool:
    """Whether a column holds a fact about a clip or rater: it varies, but never within one."""
    by_owner = values.groupby(owner)
    many = (by_owner.count() - 1).clip(lower=0).sum() >= 20
    return bool(many and by_owner.nunique().max() == 1 and values.nunique() > 1)


def _scale(heading: str, values: pd.Series) -> Question:
    low, high = float(values.min()), float(values.max())
    ordinal = bool((values.dropna() % 1 == 0).all()) and high - low <= 10
    limits = (low, high) if high > low else None
    return Question(heading, "scale", {heading: f"answer:{heading}"}, limits, ordinal=ordinal)


def _sheet(
    known: dict[str, pd.Series], others: dict[str, pd.Series], scales: Sequence[str]
) -> Sheet:
    frame = _frame(known)
    intended = sorted(frame["intended"].dropna().unique()) if "intended" in frame else []
    _check_options([], intended)
    marks = decimal_marks([*others.values(), *(known[c] for c in known if c == "response")])
    if "response" in frame and not frame["response"].isin(intended).any():
        # Numbers under "response" are answers on a scale.
        if as_numbers("response", frame["response"], marks) is not None:
            others = {"response": frame.pop("response"), **others}
    elif "response" not in frame and intended:
        names = {name.casefold() for name in intended}
        for heading, cells in others.items():
            named = cells.isin(
                [text for text in cells.dropna().unique() if text.casefold() in names]
            )
            if named.mean() > 0.5 and not _describes(cells, frame["clip"]):
                frame["response"] = others.pop(heading)
                break
    emotions = {} if "response" in frame else _emotion_columns(list(others), intended)
    wanted = {letters(name): name for name in scales}
    if absent := wanted.keys() - set(map(letters, others)):
        raise InputError(f"there is no column '{wanted[min(absent)]}'")
    numbers = {}
    for heading, cells in others.items():
        named_one = letters(heading) in wanted or heading in emotions.values()
        if named_one or not (scales or _BOOKKEEPING.search(heading.casefold())):
            values = as_numbers(heading, cells, marks, named_one, counts="rater" not in frame)
            owners = (frame[column] for column in ("clip", "rater") if column in frame)
            if values is not None and (named_one or not any(_describes(values, o) for o in owners)):
                numbers[heading] = values
    if "rater" not in frame and emotions:
        options = {heading: emotion for emotion, heading in emotions.items()}
        return _counted(frame, pd.DataFrame(numbers), options, intended)
    if "rater" not in frame:
        raise InputError(
            "it needs a column 'rater', or a column of vote counts for each intended emotion"
        )
    if len(numbers) > MOST_SCALES:
        raise InputError(f"there are more than {MOST_SCALES} columns of numbers: name the scales")
    frame = pd.concat([frame, pd.DataFrame(numbers, frame.index).add_prefix("answer:")], axis=1)
    answers = [column for column in frame if str(column).startswith(("answer:", "response"))]
    if not answers:
        raise InputError(
            "no answers were found: it needs a column 'response', or columns of numbers"
        )
    empty = frame[answers].isna().all(axis=1)
    frame, remarks = frame[~empty].copy(), []
    if frame.empty:
        raise InputError("there are no answers in any row")
    label = _chosen(frame, intended) if "response" in frame else None
    given = frame[[f"answer:{heading}" for heading in emotions.values()]].stack().dropna()
    for kind, points in _POINTS.items():
        if emotions and not label and given.isin(points).all():
            columns = {emotion: f"answer:{heading}" for emotion, heading in emotions.items()}
            _check_options(list(columns), intended)
            label = Question("Emotions", kind, columns, (1, 5), ordinal=True)
    if emotions and not label:
        remarks.append("The emotions' scales are not from 1 to 5, so no rating counts as a label.")
        emotions = {}
    cues = [_scale(h, values) for h, values in numbers.items() if h not in emotions.values()]
    if unused := [heading for heading in others if heading not in numbers]:
        remarks.append(f"Columns that were not taken for answers: {', '.join(unused)}.")
    if empty.any():
        remarks.append(f"Rows without any answer were left out: {empty.sum():,}.")
    people = frame.groupby("rater")[[c for c in ("age", "gender") if c in frame]].first()
    if (
        "age" in people
        and (ages := pd.to_numeric(people["age"], errors="coerce")).count() == people["age"].count()
    ):
        people["age"] = ages
    factors = {column.capitalize(): column for column in ("pool", "condition") if column in frame}
    ratings = Ratings(frame.reset_index(drop=True), label, cues, factors)
    return Sheet(ratings, people.rename(columns=str.capitalize), remarks)
