"""Answered trials as one flat table, for the lab alone: with free text, without worker ids.

What belongs to a rater or an item is read once and joined in Arrow, which also parses the answers.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from labs.tables import Table, schema_of, shares, table_of
from studies.models import Study, Trial
from studies.questions import Question
from studies.running.evidence import EVIDENCE

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_CELLS = 500_000
_RATER = {
    "rater": ("pk", "integer"),
    "pool": ("pool__name", "string"),
    "simulated": ("pool__simulated", "boolean"),
    "excluded": ("exclusion", "string"),
}
_ITEM = {
    "stimulus": ("stimulus", "integer"),
    "clip": ("stimulus__segment", "integer"),
    "actor": ("stimulus__segment__recording__actor__code", "string"),
    "intended": ("stimulus__segment__emotion__name", "string"),
    "action": ("stimulus__segment__action__name", "string"),
}
_TRIAL = {
    "position": ("position", "integer"),
    "role": ("role", "string"),
    "check_passed": ("passed", "boolean"),
    "valid": ("valid", "boolean"),
}
_EVIDENCE = dict.fromkeys(EVIDENCE, "integer")


def _kinds(questions: Sequence[Question]) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for question in questions:
        kinds |= {column.name: column.type for column in question.columns()}
        kinds |= dict.fromkeys(question.text_names(), "string")
    return kinds


def _text(field: str) -> Cast:
    return Cast(field, TextField())


def _spread(objects: Sequence[str | None], kinds: Mapping[str, str], prefix: str = "") -> Any:
    """From JSON objects, a column for each key in `kinds`."""
    from pyarrow import json

    if not kinds:
        return {}
    lines = "\n".join([each or "{}" for each in objects]).encode()
    table = json.read_json(
        io.BytesIO(lines),
        json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
        json.ParseOptions(schema_of(kinds), unexpected_field_behavior="ignore"),
    )
    return {prefix + name: table[name] for name in kinds}


def _typed(columns: Mapping[str, tuple[str, str]], values: Sequence[Any]) -> dict[str, Any]:
    import pyarrow as pa

    schema = schema_of({name: kind for name, (_, kind) in columns.items()})
    return {f.name: pa.array(each, f.type) for f, each in zip(schema, values, strict=True)}


def _joined(columns: Mapping[str, Any], ids: Any, wanted: Sequence[int]) -> dict[str, Any]:
    import pyarrow as pa
    import pyarrow.compute as pc

    places = pc.index_in(pa.array(wanted, pa.int64()), ids)
    return {name: column.take(places) for name, column in columns.items()}


def _times(texts: Sequence[str]) -> "pa.Array":
    """Both databases give UTC. PostgreSQL says so."""
    import pyarrow as pa
    import pyarrow.compute as pc

    bare = pc.replace_substring(pa.array(texts), "+00", "")
    return bare.cast(pa.timestamp("us")).cast(pa.timestamp("us", "UTC"))


def _items(study: Study, factors: Mapping[str, str]) -> dict[str, Any]:
    import pyarrow as pa

    conditions = {"item": ("pk", "integer"), "condition": ("condition", "json")}
    table = table_of(study.items.all(), _ITEM | conditions)
    if not (batches := list(table.batches)):
        return {}
    whole = pa.concat_tables(batches).combine_chunks()
    columns = {name: whole[name] for name in ("item", *_ITEM)}
    return {**columns, **_spread(whole["condition"].to_pylist(), factors)}


def trial_table(study: Study, trials: QuerySet[Trial]) -> Table:
    """Of any part of `ratings.answered(study)`, by rater and then position."""
    import pyarrow as pa

    design = study.plan
    factors = {str(factor.name): "string" for factor in design.factors}
    answers, about = _kinds(design.questions), _kinds(design.demographics)
    kinds = {name: kind for name, (_, kind) in (_RATER | _ITEM | _TRIAL).items()}
    kinds |= {"rated_at": "time", "synthetic": "boolean", **factors, **answers}
    kinds |= {f"playback_{name}": kind for name, kind in _EVIDENCE.items()}
    kinds |= {f"rater_{name}": kind for name, kind in about.items()}
    schema, synthetic = schema_of(kinds), study.corpus.synthetic
    rows = trials.values_list(
        *("participant", "item", _text("rated_at"), _text("answers"), _text("playback")),
        *(lookup for lookup, _ in _TRIAL.values()),
    )
    raters = study.participants.annotate(about=_text("demographics"))
    lookups = ["about", *(lookup for lookup, _ in _RATER.values())]
    at_once = max(1, BATCH_CELLS // len(kinds) // design.clips_per_rater)

    def batch(items: dict[str, Any], share: list[Any], found: list[Any]) -> "pa.Table":
        _, described, *known = zip(*share, strict=True)
        rater, item, times, given, playback, *own = zip(*found, strict=True)
        people = _typed(_RATER, known) | _spread(described, about, "rater_")
        columns = {
            **_joined(people, people["rater"], rater),
            **_joined(items, items["item"], item),
            **_typed(_TRIAL, own),
            "rated_at": _times(times),
            "synthetic": pa.repeat(synthetic, len(found)),
            **_spread(given, answers),
            **_spread(playback, _EVIDENCE, "playback_"),
        }
        whole = pa.table([columns[name] for name in kinds], schema=schema)
        return whole.sort_by([("rater", "ascending"), ("position", "ascending")])

    def batches() -> Iterator["pa.Table"]:
        items, pending = _items(study, factors), []
        # One batch is put together while the database reads the next.
        with ThreadPoolExecutor(1) as helper:
            for share in shares(raters, lookups, at_once):
                span = dict.fromkeys(
                    ("rater__range", "participant__pk__range"), (share[0][0], share[-1][0])
                )
                if found := list(rows.filter(**span)):
                    pending.append(helper.submit(batch, items, share, found))
                if len(pending) > 1:
                    yield pending.pop(0).result()
            yield from (each.result() for each in pending)

    return Table(schema, batches())
