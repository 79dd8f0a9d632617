"""What an import will do, and what it did."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from corpus.labels.pattern import from_pattern
from corpus.labels.sheet import from_sheet
from corpus.labels.values import Labelling, Labels
from corpus.models import Import, ImportFile


def label_files(
    digests: Mapping[str, str], pattern: str, sheet_name: str, sheet: bytes
) -> Labelling:
    if pattern:
        return from_pattern(pattern, digests)
    return from_sheet(sheet, sheet_name, digests) if sheet_name else Labelling()


def labelling_of(batch: Import) -> Labelling:
    digests = dict(batch.files.exclude(digest="").values_list("name", "digest"))
    return label_files(digests, batch.pattern, batch.sheet_name, bytes(batch.sheet))


@dataclass(frozen=True)
class Preview:
    new: list[tuple[str, Labels]]
    duplicates: int
    identical: list[dict[str, str]]  # `file` has the content of `same_as`
    failed: list[dict[str, str]]  # `file` and `reason`
    missing: list[str]
    counts: dict[str, dict[str, int]]  # new files by label and value

    @property
    def unlabelled(self) -> list[str]:
        return [name for name, labels in self.new if not labels]


def preview(batch: Import) -> Preview:
    labelling = labelling_of(batch)
    known = dict(batch.corpus.recordings.values_list("digest", "source_name"))
    new, identical, failed, duplicates = [], [], [], 0
    for row in batch.files.order_by("name"):
        if reason := row.reason or labelling.problems.get(row.name):
            failed.append({"file": row.name, "reason": reason})
        elif row.digest in known:
            duplicates += 1
            if known[row.digest] != row.name:
                identical.append({"file": row.name, "same_as": known[row.digest]})
        else:
            known[row.digest] = row.name
            new.append((row.name, labelling.labels.get(row.name, {})))
    counts = {field: _count(field, new) for field in ("actor", "emotion", "action")}
    return Preview(new, duplicates, identical, failed, labelling.missing, counts)


def _count(field: str, files: list[tuple[str, Labels]]) -> dict[str, int]:
    spelling: dict[str, str] = {}
    values = (labels[field] for _, labels in files if field in labels)
    return dict(sorted(Counter(spelling.setdefault(v.casefold(), v) for v in values).items()))


def outcome(batch: Import) -> dict[str, Any]:
    """What became of each file. One that a failed or cancelled job never reached has failed."""
    state, rows = ImportFile.State, batch.files.order_by("name")
    imported, duplicates = rows.filter(state=state.IMPORTED), rows.filter(state=state.DUPLICATE)
    failed = rows.filter(state__in=[state.FAILED, state.PENDING]).values_list("name", "reason")
    twins = duplicates.values_list("name", "same_as")
    return {
        "imported": imported.count(),
        "duplicates": duplicates.count(),
        "failed": [{"file": name, "reason": why or "it was not reached"} for name, why in failed],
        "identical": [{"file": name, "same_as": twin} for name, twin in twins if twin != name],
        "unlabelled": list(imported.filter(labels={}).values_list("name", flat=True)),
        "missing": labelling_of(batch).missing,
        "ignored": batch.ignored,
    }
