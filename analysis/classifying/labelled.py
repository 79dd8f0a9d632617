"""A corpus's labelled clips, and the groups that folds keep apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analysis.reports.learning import GROUPINGS
from corpus.models import Corpus, Segment
from labs.errors import InputError

MOST_CLIPS = 250_000


class Row(NamedTuple):
    segment: int
    label: str
    group: str
    action: str
    content: str  # the same wherever this clip is imported


@dataclass(frozen=True)
class Labelled:
    rows: list[Row]
    grouping: str
    left_out: dict[str, int]  # clips, by what they lack


def labelled_clips(
    corpus: Corpus,
    group_by: str = "",
    actions: Sequence[str] = (),
    perceived: Mapping[int, str] | None = None,
) -> Labelled:
    """In an order that their content decides, so that a result repeats on any installation.

    `perceived` gives segments labels in place of the intended ones. Actors go by their codes.
    """
    chosen = Segment.objects.filter(action__name__in=actions) if actions else Segment.objects.all()
    clips = chosen.clips(corpus).order_by("recording__digest", "start", "stop")
    if (count := clips.count()) > MOST_CLIPS:
        raise InputError(
            f"A classifier takes {MOST_CLIPS:,} clips at most, not {count:,}. Choose some actions."
        )
    videos = chosen.clips(corpus, videos=True).count() - count
    if videos and not count:
        raise InputError("These clips are all videos, and a classifier learns from motion.")
    listed = clips.values_list(
        *("pk", "emotion__name", "recording__digest", "start", "stop", "recording__actor__name"),
        *("recording__actor__code", "action__name", "scenario__name", "take"),
    )
    found, keys = [], []
    for pk, emotion, digest, start, stop, named, code, action, scenario, take in listed:
        if label := emotion if perceived is None else perceived.get(pk):
            found.append(Row(pk, label, "", action or "", f"{digest}:{start}:{stop}"))
            keys.append(dict(zip(GROUPINGS, (named and code, action, scenario, take), strict=True)))
    lacking = "an emotion" if perceived is None else "one most perceived emotion"
    if not found:
        raise InputError(f"No clip has {lacking} yet, so there is nothing to learn from.")
    tried = [group_by] if group_by else GROUPINGS
    grouping = next(
        (key for key in tried if len({each[key] or "" for each in keys} - {""}) > 1), ""
    )
    if not grouping:
        raise InputError(
            f"Scoring on unseen {tried[0]}s needs labelled clips of at least two {tried[0]}s."
        )
    rows = [r._replace(group=k[grouping]) for r, k in zip(found, keys, strict=True) if k[grouping]]
    left_out = {lacking: len(listed) - len(found), f"a named {grouping}": len(found) - len(rows)}
    left_out["motion"] = videos
    return Labelled(rows, grouping, {why: count for why, count in left_out.items() if count})
