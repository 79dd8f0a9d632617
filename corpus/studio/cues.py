"""Cue logs: storing what the prompter sends, and turning it into a recording's segments."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from corpus.labels.values import Labels
from corpus.labels.vocabulary import TERMS, Vocabulary, move
from corpus.models import Consent, Recording
from corpus.models.studio import Alignment, Cue, CueLog, RunSheet
from corpus.segments import Cut, set_segments
from labs.errors import InputError

MAX_CUES = 50_000  # in a log
SHORTEST = 0.25  # seconds: anything shorter is a key pressed twice
_LATEST = 2**33  # seconds since 1970
_LABELS = ("emotion", "scenario", "action")


@dataclass(frozen=True)
class Take:
    """What was performed between two cues, in seconds on the prompter's clock."""

    start: float
    end: float
    labels: Labels


@dataclass(frozen=True)
class Fit:
    """How a log's takes fall on a recording."""

    cuts: list[Cut]
    trimmed: int  # run over one of its ends
    outside: int


def _cue(log: CueLog, sent: Any) -> Cue:
    match sent:
        case {
            "key": str(key),
            "kind": str(kind),
            "at": int(at) | float(at),
            "step": int(step),
            "spare": bool(spare),
        } if kind in Cue.Kind.values and 0 < at < _LATEST and 0 <= step < len(log.sheet.steps):
            return Cue(log=log, key=UUID(key), kind=kind, at=at, step=step, spare=spare)
    raise ValueError


def record(log: CueLog, sent: object) -> None:
    """Store a list of cues, in any order and as often as it is sent."""
    try:
        if not isinstance(sent, list):
            raise ValueError
        cues = [_cue(log, each) for each in sent]
    except ValueError:
        raise InputError("These are not cues of this run sheet.") from None
    if log.cues.count() + len(cues) > MAX_CUES:
        raise InputError(f"A log holds {MAX_CUES:,} cues at most. Start a new session.")
    Cue.objects.bulk_create(cues, ignore_conflicts=True)


def _names(sheet: RunSheet) -> dict[str, dict[int, str]]:
    return {
        field: dict(model._default_manager.filter(corpus=sheet.corpus_id).values_list("pk", "name"))
        for field, model in TERMS.items()
    }


def _labels_at(sheet: RunSheet, cue: Cue, names: dict[str, dict[int, str]]) -> Labels:
    """What was on show, by its present name if it has been renamed since."""
    step = sheet.steps[cue.step]
    shown = {**step, **(step.get("spare") or {})} if cue.spare else step
    return {f: names[f].get(shown.get(f"{f}_id", 0), shown[f]) for f in _LABELS if shown.get(f)}


def takes_of(log: CueLog) -> list[Take]:
    """Those that ended and were not discarded, numbered among the ones with the same labels."""
    spans: list[tuple[Cue, float | None]] = []
    for cue in log.cues.all():
        if cue.kind == Cue.Kind.DISCARD:
            del spans[-1:]
        elif cue.kind != Cue.Kind.CLAP and spans and spans[-1][1] is None:
            spans[-1] = (spans[-1][0], cue.at)
        if cue.kind == Cue.Kind.START:
            spans.append((cue, None))
    # While one piece fades into the next, the movement belongs to neither (Bernhardt 3.3).
    fade = log.sheet.plan.get("fade", 0)
    takes, names = [], _names(log.sheet)
    seen: Counter[tuple[str, ...]] = Counter()
    for cue, end in spans:
        if end is not None and end - cue.at - fade >= SHORTEST:
            labels = _labels_at(log.sheet, cue, names)
            seen[same := tuple(labels.values())] += 1
            takes.append(Take(cue.at + fade, end, {**labels, "take": str(seen[same])}))
    return takes


def fit(recording: Recording, cue: Cue, seconds: float) -> Fit:
    """Lay the cue's log on a recording in which that cue fell `seconds` after the first frame."""
    actor = cue.log.sheet.actor
    if recording.corpus_id != actor.corpus_id or (
        recording.actor.name and recording.actor != actor
    ):
        raise InputError("That recording is of another actor. Correct its label first.")
    if Consent.WITHDRAWN in (actor.consent, recording.actor.consent):
        raise InputError("The actor has withdrawn.")
    origin = cue.at - seconds
    takes = [replace(t, start=t.start - origin, end=t.end - origin) for t in takes_of(cue.log)]
    cuts, trimmed = [], 0
    for take in takes:
        start, end = max(take.start, 0), min(take.end, recording.duration)
        if end - start >= SHORTEST:
            cuts.append(Cut(start, end, take.labels))
            trimmed += (start, end) != (take.start, take.end)
    if not cuts:
        raise InputError(
            f"No take of this log falls in the recording's {recording.duration:.1f} s. "
            "Check the cue and its time."
        )
    return Fit(cuts, trimmed, len(takes) - len(cuts))


@transaction.atomic
def attach(recording: Recording, cue: Cue, seconds: float) -> Fit:
    """Make the log's takes the recording's clips. If it names no actor, it gets the sheet's."""
    Vocabulary(recording.corpus)  # for its lock, which comes before the recording's
    fitted = fit(recording, cue, seconds)
    if not recording.actor.name:
        move(Recording.objects.filter(pk=recording.pk), cue.log.sheet.actor)
    # A label that the sheet lacks is the recording's own.
    set_segments(recording, fitted.cuts)
    Alignment.objects.update_or_create(
        recording=recording, defaults={"cue": cue, "seconds": seconds}
    )
    return fitted


LOG_COLUMNS = ("seconds", "clock", "cue", "step", "actor", *_LABELS, "piece")


def log_rows(log: CueLog) -> Iterator[list[object]]:
    """Each cue, with `seconds` counted from the first."""
    cues, sheet, names = list(log.cues.all()), log.sheet, _names(log.sheet)
    for cue in cues:
        labels = _labels_at(sheet, cue, names) if cue.kind == Cue.Kind.START else {}
        yield [
            round(cue.at - cues[0].at, 3),
            datetime.fromtimestamp(cue.at, UTC).isoformat(timespec="milliseconds"),
            cue.kind,
            cue.step + 1,
            sheet.actor.name,
            *(labels.get(field) for field in _LABELS),
            sheet.steps[cue.step].get("piece") if labels else None,
        ]
