"""The tables of a release, and what each column means."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from analysis.perception.labels import NONE, TIE
from analysis.releases.labelling import share_columns
from analysis.releases.snapshot import Snapshot
from analysis.vectors import FEATURES
from labs.errors import InputError
from labs.spreadsheets import write_csv

_TYPES = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
}


@dataclass(frozen=True)
class Field:
    """In Table Schema's terms."""

    name: str
    type: str
    description: str


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    description: str
    frame: pd.DataFrame
    fields: list[Field]  # one for each column that is written
    key: list[str]

    @property
    def refers_to_clips(self) -> bool:
        return "clip" in self.key and self.name != "clips"


_CLIP = Field("clip", "string", "The clip's code, the same in every version")
_ACTOR = Field("actor", "string", "The actor's random code; empty if unknown")
_INTENDED = Field("intended", "string", "The emotion that the actor was to express")
_ACTION = Field("action", "string", "What the actor did")
SYNTHETIC = Field("synthetic", "boolean", "The recording is made up")
SIMULATED = Field("simulated", "boolean", "The raters are made up")
_FACTORS = {
    "display": Field("display", "string", "How the figure was drawn"),
    "viewpoint": Field("viewpoint", "number", "The camera's angle, in degrees"),
    "context": Field("context", "string", "The line of text under the clip"),
}


def _looks(data: Snapshot) -> list[Field]:
    return [_FACTORS[each.name] for each in data.design.factors if each.name != "context"]


def _clips(data: Snapshot) -> Sheet:
    fields = [
        *(_CLIP, _ACTOR, _INTENDED, _ACTION, *_looks(data)),
        Field("source", "string", "Clips that show one motion in different ways share this code"),
        Field("takes", "integer", "How many takes the clip shows, one after another"),
        Field("seconds", "number", "The length of its video"),
        Field("filmed", "boolean", "The video was uploaded, not drawn from motion capture"),
        Field("video", "string", "Its file in stimuli.zip; empty if it is not released"),
        Field("motion", "string", "Its files in motion.zip, one a take; empty if not released"),
        SYNTHETIC,
    ]
    return Sheet("clips", "Each rated clip, and its files", data.clips, fields, ["clip"])


def _ratings(data: Snapshot) -> Sheet:
    frame, design = data.ratings, data.design
    fields = [
        Field("rater", "string", "The rater's code, in this version only"),
        _CLIP,
        Field("position", "integer", "The clip's place in the rater's session, from 1"),
        Field("pool", "string", "The source of raters"),
        *(_FACTORS[each.name] for each in design.factors),
        *(Field(column.name, column.type, column.description) for column in design.columns()),
        *(
            Field(name, "string", f"{question}: the rater's own words, if the lab approved them")
            for name, question in data.texts.items()
        ),
    ]
    if first := data.study.first_ratings:
        cells = frame.groupby(["clip", "pool", *(each.name for each in design.factors)])
        frame = frame.assign(rater_among_first=cells.cumcount() < first)
        meaning = f"One of the first {first} ratings, which the clip got whatever they said"
        fields.append(Field("rater_among_first", "boolean", meaning))
    return Sheet(
        "ratings",
        "Each rater's answers on each clip",
        frame.sort_values(["rater", "position"]),
        [*fields, SYNTHETIC, SIMULATED],
        ["rater", "clip"],
    )


def _labels(data: Snapshot) -> Sheet:
    fields = [_CLIP, _ACTOR, _INTENDED, _ACTION, *_looks(data)]
    fields.append(Field("ratings", "integer", "How many rated the clip"))
    if data.design.label_question:
        first = data.study.first_ratings
        share = f"The share of {f'the first {first} raters' if first else 'raters'} who perceived"
        fields += [
            Field("perceived", "string", f"The emotion most often perceived, {TIE} or {NONE}"),
            Field("agreement", "number", f"{share} that emotion"),
            Field("confidence", "number", "The chance that it would lead among endless raters"),
            Field("validated", "boolean", f"The clip has {data.settings.rule}"),
            *(Field(n, "number", f"{share} {of}") for n, of in share_columns(data.design).items()),
        ]
    else:
        fields.append(Field("validated", "boolean", "Never, as raters were not asked for emotions"))
    description = "Each clip's intended emotion, its consensus and soft labels, and its validation"
    return Sheet("labels", description, data.clips, [*fields, SYNTHETIC, SIMULATED], ["clip"])


def _features(data: Snapshot) -> Sheet:
    fields = [Field(f.name, "number", f"{f.definition} [{f.unit}]") for f in FEATURES.features]
    description = (
        "The MLBNS features of each clip's recorded motion, averaged over its takes; empty where "
        "not measured, as for an uploaded video"
    )
    frame = data.features.rename_axis("clip").reset_index()
    return Sheet("features", description, frame, [_CLIP, *fields, SYNTHETIC], ["clip"])


def _folds(data: Snapshot) -> Sheet:
    meaning = "The fold that tests on the clip, from 1; empty without two known actors"
    return Sheet(
        "folds",
        "Folds for cross-validation, which keep each actor's clips together",
        data.clips.assign(fold=data.clips["fold"].map("{:.0f}".format, na_action="ignore")),
        [_CLIP, _ACTOR, Field("fold", "integer", meaning), SYNTHETIC],
        ["clip"],
    )


def sheets_of(data: Snapshot) -> list[Sheet]:
    return [make(data) for make in (_clips, _ratings, _labels, _features, _folds)]


def read_sheet(folder: Path, sheet: Sheet) -> pa.Table:
    """From its CSV file, with every cell held to its column's type."""
    types = {field.name: _TYPES[field.type] for field in sheet.fields}
    strictly = csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
    try:
        return csv.read_csv(
            folder / f"{sheet.name}.csv",
            csv.ReadOptions(use_threads=False),
            csv.ParseOptions(newlines_in_values=True),
            strictly,
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"The release is not valid: {sheet.name}.csv: {error}") from None


def write_sheet(folder: Path, sheet: Sheet, made_up: dict[str, bool]) -> None:
    names = [field.name for field in sheet.fields]
    frame = sheet.frame.assign(**made_up)[names]
    if "viewpoint" in names:  # as text, a negative one would be guarded like a formula
        frame = frame.assign(viewpoint=frame["viewpoint"].map(float))
    with (folder / f"{sheet.name}.csv").open("w", encoding="utf-8", newline="") as out:
        write_csv(out, names, frame.itertuples(index=False, name=None))


def write_parquet(folder: Path, sheet: Sheet) -> None:
    """From the CSV file, so that the two are equal, and pandas leaves no index or note in it."""
    table = read_sheet(folder, sheet)
    parquet.write_table(table, folder / f"{sheet.name}.parquet", compression="snappy")
