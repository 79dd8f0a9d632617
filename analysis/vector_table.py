"""Clips' stored features as a table of any length."""

from collections.abc import Iterator

import pyarrow as pa
from django.db.models import QuerySet

from analysis import vectors
from analysis.features.sets import FeatureSet
from corpus.models import Segment
from labs.tables import Table, schema_of, table_of

_COLUMNS = {
    "clip": ("pk", "integer"),
    "actor": ("recording__actor__code", "string"),
    "emotion": ("emotion__name", "string"),
    "action": ("action__name", "string"),
    "file_sha256": ("recording__digest", "string"),
    "start_frame": ("start", "integer"),
    "stop_frame": ("stop", "integer"),
    "synthetic": ("recording__corpus__synthetic", "boolean"),
}
BATCH_CELLS = 500_000


def vector_table(clips: QuerySet[Segment], features: FeatureSet) -> Table:
    labels, size = table_of(clips, _COLUMNS), max(1, BATCH_CELLS // len(features.names))
    kinds = {"feature_set": "string", "version": "integer"}
    kinds |= dict.fromkeys(features.names, "number")
    schema = pa.schema([*labels.schema, *schema_of(kinds)])

    def batches() -> Iterator[pa.Table]:
        for batch in (part for whole in labels.batches for part in whole.to_batches(size)):
            rows = vectors.feature_table(batch["clip"].to_pylist(), lambda *_: None, features.name)
            source = [pa.repeat(each, len(batch)) for each in (features.name, features.version)]
            values = [pa.array(column, from_pandas=True) for column in rows.T]  # NaN is missing
            yield pa.table([*batch.columns, *source, *values], schema=schema)

    return Table(schema, batches())
