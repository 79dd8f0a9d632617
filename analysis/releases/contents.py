"""The tables of a release. Only codes stand for people, and no free text gets in."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import pandas as pd

from analysis.perception.labels import NONE, TIE, consensus, soft_labels
from analysis.releases.rule import Rule
from analysis.tables import as_ratings
from analysis.vectors import FEATURES, feature_table
from studies.design import Design
from studies.models import Stimulus

Field = dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    name: str
    description: str
    frame: pd.DataFrame
    fields: list[Field]  # in Table Schema's terms, one for each column that is written
    key: list[str]


def _field(name: str, kind: str, description: str) -> Field:
    return {"name": name, "type": kind, "description": description}


_CLIP = _field("clip", "string", "The clip's code in this release")
_SYNTHETIC = _field("synthetic", "boolean", "The recording is made up")
_SIMULATED = _field("simulated", "boolean", "The raters are made up")


def _codes(prefix: str, ids: pd.Series, random: Random) -> pd.Series:
    """Shuffled, so that they follow neither the files' names nor the order of arrival."""
    distinct = sorted(set(ids))
    random.shuffle(distinct)
    width = len(str(len(distinct)))
    return ids.map({pk: f"{prefix}{number:0{width}}" for number, pk in enumerate(distinct, 1)})


def sheets_of(
    ratings: pd.DataFrame,
    design: Design,
    rule: Rule,
    made_up: dict[str, bool],
    random: Random,
    progress: Callable[[int, int], None],
) -> list[Sheet]:
    ratings = ratings.assign(
        stimulus=ratings["clip"],
        clip=_codes("C", ratings["clip"], random),
        rater=_codes("R", ratings["rater"], random),
        **made_up,
    ).sort_values(["rater", "position"])
    clips = ratings.drop_duplicates("clip").set_index("clip", drop=False).sort_index()
    clips = clips.rename_axis(None)
    return [
        _labels(ratings, clips, design, rule),
        _ratings(ratings, design),
        _features(clips, progress),
    ]


def _labels(ratings: pd.DataFrame, clips: pd.DataFrame, design: Design, rule: Rule) -> Sheet:
    frame = clips.assign(ratings=ratings["clip"].value_counts())
    frame["validated"] = frame["ratings"] >= rule.min_ratings
    fields = [
        _CLIP,
        _field("actor", "string", "The actor's public code"),
        _field("intended", "string", "The emotion that the actor was to express"),
        _field("action", "string", "What the actor did"),
        *(
            _field(factor.name, "string", f"The {factor.name} in which the clip was rendered")
            for factor in design.factors
            if factor.name != "context"
        ),
        _field("ratings", "integer", "How many rated the clip"),
    ]
    # In the order of arrival, which decides the first ratings of an adaptive study.
    given = as_ratings(ratings.sort_index(), design)
    if given.label and design.label_question:
        found, shares = consensus(given, given.label), soft_labels(given, given.label)
        frame = frame.assign(
            **{name: found[name] for name in ("perceived", "agreement", "confidence")}
        )
        frame["validated"] &= frame["perceived"] == frame["intended"]
        frame["validated"] &= frame["agreement"] >= rule.min_agreement
        raters = f"the first {given.first} raters" if given.first else "raters"
        fields += [
            _field("perceived", "string", f"The emotion most often perceived, {TIE} or {NONE}"),
            _field("agreement", "number", f"The share of {raters} who perceived that emotion"),
            _field(
                "confidence", "number", "The probability that it would lead among endless raters"
            ),
            _field("validated", "boolean", f"The clip passes the rule: {rule}"),
        ]
        for column, label in design.label_question.items:
            name = column.replace(design.label_key, "share", 1)
            frame[name] = shares[label]
            fields.append(_field(name, "number", f"The share of {raters} who perceived {label}"))
    else:
        frame["validated"] = False
        fields.append(
            _field("validated", "boolean", "Never, as raters were not asked for emotions")
        )
    description = "Each rated clip, with its intended and perceived emotion"
    return Sheet("labels", description, frame, [*fields, _SYNTHETIC, _SIMULATED], ["clip"])


def _ratings(ratings: pd.DataFrame, design: Design) -> Sheet:
    fields = [
        _field("rater", "string", "The rater's code in this release"),
        _CLIP,
        _field("position", "integer", "The clip's place in the rater's session, from 1"),
        _field("pool", "string", "The source of raters"),
        *(_field(each.name, "string", f"The condition's {each.name}") for each in design.factors),
        *(_field(column.name, column.type, column.description) for column in design.columns()),
        _SYNTHETIC,
        _SIMULATED,
    ]
    return Sheet("ratings", "Each rater's answers on each clip", ratings, fields, ["rater", "clip"])


def _features(clips: pd.DataFrame, progress: Callable[[int, int], None]) -> Sheet:
    stimuli = Stimulus.objects.exclude(kind=Stimulus.Kind.UPLOADED).select_related("segment")
    drawn = stimuli.prefetch_related("sequels__segment").in_bulk(clips["stimulus"].tolist())
    takes = [(pk, take.pk) for pk, stimulus in drawn.items() for take in stimulus.segments()]
    values = feature_table([take for _, take in takes], progress)
    of_takes = pd.DataFrame(values, [pk for pk, _ in takes], list(FEATURES.names))
    frame = of_takes.groupby(level=0).mean().reindex(clips["stimulus"]).set_axis(clips.index)
    frame = pd.concat([clips[["clip", "synthetic"]], frame], axis=1)
    fields = [_field(f.name, "number", f"{f.definition} [{f.unit}]") for f in FEATURES.features]
    description = (
        "The MLBNS features of each clip's recorded motion, averaged over its takes if it joins "
        "several; empty where not measured, as for an uploaded video"
    )
    return Sheet("features", description, frame, [_CLIP, *fields, _SYNTHETIC], ["clip"])
