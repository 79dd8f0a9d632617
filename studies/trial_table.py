"""Answered trials as one flat table, for the lab alone: with free text, without worker ids.

What belongs to a rater or an item is read once and joined in Arrow, which also parses the answers.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from django.db.models import Aggregate, QuerySet, TextField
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
    "rated_at": ("rated_at", "time"),
}
_READ = ("participant", "item", "answers", "playback", *(lookup for lookup, _ in _TRIAL.values()))
_EVIDENCE = dict.fromkeys(EVIDENCE, "integer")


def _kinds(questions: Sequence[Question]) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for question in questions:
        kinds |= {column.name: column.type for column in question.columns()}
        kinds |= dict.fromkeys(question.text_names(), "string")
    return kinds


class _Lines(Aggregate):
    """A column's values as one text, a line each, so that no row becomes a Python object.

    One query's aggregates all meet its rows in the same order.
    """

    function = "string_agg"
    template = "%(function)s(COALESCE(CAST(%(expressions)s AS text), '-'), '\n')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, function="group_concat", **more)


def _column(lines: str, kind: "pa.DataType") -> "pa.Array":
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_timestamp(kind):  # both databases give UTC, and PostgreSQL says so
        return _column(lines.replace("+00", ""), pa.string()).cast(pa.timestamp("us")).cast(kind)
    texts = pc.split_pattern(pa.array([lines]), "\n").values
    return pc.if_else(pc.equal(texts, "-"), None, texts).cast(kind)


def _spread(objects: str, kinds: Mapping[str, str], prefix: str = "") -> dict[str, Any]:
    """From a JSON object a line, a column for each key in `kinds`."""
    from pyarrow import json

    if not kinds:
        return {}
    lines = objects.encode()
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


def _joined(columns: Mapping[str, Any], ids: Any, wanted: str) -> dict[str, Any]:
    import pyarrow.compute as pc

    places = pc.index_in(_column(wanted, ids.type), ids)
    return {name: column.take(places) for name, column in columns.items()}


def _items(study: Study, factors: Mapping[str, str]) -> dict[str, Any]:
    import pyarrow as pa

    conditions = {"item": ("pk", "integer"), "condition": ("condition", "json")}
    table = table_of(study.items.all(), _ITEM | conditions)
    if not (batches := list(table.batches)):
        return {}
    whole = pa.concat_tables(batches).combine_chunks()
    columns = {name: whole[name] for name in ("item", *_ITEM)}
    return {**columns, **_spread("\n".join(whole["condition"].to_pylist()), factors)}


def trial_table(study: Study, trials: QuerySet[Trial]) -> Table:
    """Of any part of `ratings.answered(study)`, by rater and then position."""
    import pyarrow as pa

    design = study.plan
    factors = {str(factor.name): "string" for factor in design.factors}
    answers, about = _kinds(design.questions), _kinds(design.demographics)
    kinds = {name: kind for name, (_, kind) in (_RATER | _ITEM | _TRIAL).items()}
    kinds |= {"synthetic": "boolean", **factors, **answers}
    kinds |= {f"playback_{name}": kind for name, kind in _EVIDENCE.items()}
    kinds |= {f"rater_{name}": kind for name, kind in about.items()}
    schema, synthetic = schema_of(kinds), study.corpus.synthetic
    read = {f"{lookup}_lines": _Lines(lookup) for lookup in _READ}
    raters = study.participants.annotate(about=Cast("demographics", TextField()))
    lookups = ["about", *(lookup for lookup, _ in _RATER.values())]
    at_once = max(1, BATCH_CELLS // len(kinds) // design.clips_per_rater)

    def batch(items: dict[str, Any], share: list[Any], found: dict[str, str]) -> "pa.Table":
        _, described, *known = zip(*share, strict=True)
        rater, item, given, playback, *own = (found[name] for name in read)
        people = _typed(_RATER, known)
        people |= _spread("\n".join(each or "{}" for each in described), about, "rater_")
        columns = {
            **_joined(people, people["rater"], rater),
            **_joined(items, items["item"], item),
            **{
                n: _column(lines, schema.field(n).type)
                for n, lines in zip(_TRIAL, own, strict=True)
            },
            **_spread(given, answers),
            **_spread(playback, _EVIDENCE, "playback_"),
        }
        columns["synthetic"] = pa.repeat(synthetic, len(columns["rater"]))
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
                found = trials.filter(**span).aggregate(**read)
                if all(found.values()):
                    pending.append(helper.submit(batch, items, share, found))
                if len(pending) > 1:
                    yield pending.pop(0).result()
            yield from (each.result() for each in pending)

    return Table(schema, batches())
