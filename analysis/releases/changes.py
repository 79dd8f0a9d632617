"""What differs between two versions. It counts raters, and never says which."""

from dataclasses import dataclass, field
from typing import Any

from analysis.models import Release
from analysis.releases.settings import Settings
from analysis.releases.snapshot import Snapshot
from analysis.reports.wording import counted
from studies.models import Participant


@dataclass(frozen=True)
class Changes:
    lines: list[str]
    clips: dict[str, list[str]] = field(default_factory=dict)  # their codes, by what happened


def clips_to_keep(data: Snapshot) -> dict[str, list[Any]]:
    """`Release.clips`, which the next version compares with even if the files are gone."""
    clips = data.clips.fillna({"intended": ""})[["validated", "intended"]]
    return {str(data.stimuli[code].pk): [code, *rest] for code, *rest in clips.itertuples()}


def _clips(before: dict[str, list[Any]], now: dict[str, list[Any]]) -> dict[str, list[str]]:
    old, new = ({code: rest for code, *rest in clips.values()} for clips in (before, now))
    both = old.keys() & new.keys()
    found = {
        "added": new.keys() - old.keys(),
        "removed": old.keys() - new.keys(),
        "newly validated": {code for code in both if new[code][0] > old[code][0]},
        "no longer validated": {code for code in both if new[code][0] < old[code][0]},
        "given another intended emotion": {code for code in both if new[code][1] != old[code][1]},
    }
    return {what: sorted(codes) for what, codes in found.items() if codes}


def _people(last: Release, data: Snapshot) -> list[str]:
    raters = dict(last.raters.values_list("pk", "state"))
    gone = raters.keys() - set(data.raters)
    withdrew = sum(raters[pk] == Participant.State.WITHDRAWN for pk in gone)
    actors = set(last.actors.values_list("pk", flat=True))
    now = {stimulus.segment.recording.actor_id for stimulus in data.stimuli.values()}
    counts = [
        (len(now - actors), "actor", "added"),
        (len(actors - now), "actor", "no longer included"),
        (len(set(data.raters) - raters.keys()), "rater", "added"),
        (withdrew, "rater", "withdrew"),
        (len(gone) - withdrew, "rater", "no longer included for another reason"),
    ]
    return [f"{counted(count, noun)} {what}." for count, noun, what in counts if count]


def changes_since(last: Release | None, data: Snapshot) -> Changes:
    if last is None:
        raters = "simulated raters" if data.made_up["simulated"] else "people's ratings"
        return Changes([f"The first version with {raters}."])
    ended = f"Version {last.version} is no longer served. {last.why_withdrawn}"
    clips = _clips(last.clips, clips_to_keep(data)) if last.clips else {}
    lines = [f"{counted(len(codes), 'clip')} {what}." for what, codes in clips.items()]
    lines += _people(last, data)
    nouns = {"ratings": "Ratings", "videos": "Clips with video", "motions": "Clips with motion"}
    for name, noun in nouns.items():
        before, now = last.counts.get(name, 0), data.counts[name]
        if before != now:
            lines.append(f"{noun} went from {before:,} to {now:,}.")
    earlier = Settings.load(last.settings)
    if earlier.rule != data.settings.rule:
        lines.append(f"The rule is now: {data.settings.rule}. It was: {earlier.rule}.")
    if earlier.licence != data.settings.licence:
        lines.append(f"The licence is now {data.settings.licence}. It was {earlier.licence}.")
    same = f"The same clips, raters and rule as version {last.version}."
    return Changes([ended] * last.withdrawn + (lines or [same]), clips)
