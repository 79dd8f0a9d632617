"""What an import will do, and what it did."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from corpus.labels.pattern import from_pattern
from corpus.labels.sheet import from_sheet
from corpus.labels.values import Labelling, Labels, agree
from corpus.labels.vocabulary import COLUMNS
from corpus.models import Import, ImportFile, Segment

COUNTED = ("actor", "emotion", "action")


def label_files(
    digests: Mapping[str, str], pattern: str, sheet_name: str, sheet: bytes
) -> Labelling:
    if pattern:
        return from_pattern(pattern, digests)
    return from_sheet(sheet, sheet_name, digests) if sheet_name else Labelling()


def labelling_of(batch: Import) -> Labelling:
    digests = dict(batch.files.exclude(digest="").values_list("name", "digest"))
    return label_files(digests, batch.pattern, batch.sheet_name, bytes(batch.sheet))


def precedence(labelling: Labelling) -> Callable[[ImportFile], tuple[bool, str]]:
    """Of files with the same content, the first by this key is imported."""
    return lambda row: (not labelling.labels.get(row.name), row.name)


def cautions(batch: Import, labelling: Labelling) -> dict[str, list[str]]:
    """Files that may not end up as their owner expects.

    `incomplete` ones lack an actor, emotion or action that others have. `other_labels` are in the
    corpus with labels other than those given, and keep them. `changed` ones have the name and
    labels of an earlier recording, but other content: both are kept.
    """
    wholes = Segment.objects.filter(
        recording__corpus=batch.corpus, whole=True, recording__created_at__lt=batch.created_at
    )
    by_digest: dict[str, Labels] = {}
    by_name: dict[str, list[Labels]] = {}
    columns = ("recording__digest", "recording__source_name", *COLUMNS.values())
    for digest, name, *values in wholes.values_list(*columns):
        by_digest[digest] = {f: value or "" for f, value in zip(COLUMNS, values, strict=True)}
        by_name.setdefault(name, []).append(by_digest[digest])
    usual = {field for labels in labelling.labels.values() for field in labels} & set(COUNTED)
    found: dict[str, list[str]] = {"incomplete": [], "other_labels": [], "changed": []}
    rows = batch.files.filter(reason="").order_by("name")
    for name, digest in rows.values_list("name", "digest"):
        labels = labelling.labels.get(name, {})
        if digest in by_digest:
            if not agree(labels, by_digest[digest]):
                found["other_labels"].append(name)
            continue
        if labels and usual - labels.keys():
            found["incomplete"].append(name)
        if any(agree(labels, earlier) for earlier in by_name.get(name, ())):
            found["changed"].append(name)
    return found


@dataclass(frozen=True)
class Preview:
    new: list[tuple[str, Labels]]
    duplicates: int
    identical: list[dict[str, str]]  # `file` has the content of `same_as`
    failed: list[dict[str, str]]  # `file` and `reason`
    missing: list[str]
    counts: dict[str, dict[str, int]]  # new files by label and value
    incomplete: list[str]
    other_labels: list[str]
    changed: list[str]

    @property
    def unlabelled(self) -> list[str]:
        return [name for name, labels in self.new if not labels]


def preview(batch: Import) -> Preview:
    labelling = labelling_of(batch)
    known = dict(batch.corpus.recordings.values_list("digest", "source_name"))
    new, identical, failed, duplicates = [], [], [], 0
    for row in sorted(batch.files.all(), key=precedence(labelling)):
        if reason := row.reason or labelling.problems.get(row.name):
            failed.append({"file": row.name, "reason": reason})
        elif row.digest in known:
            duplicates += 1
            if known[row.digest] != row.name:
                identical.append({"file": row.name, "same_as": known[row.digest]})
        else:
            known[row.digest] = row.name
            new.append((row.name, labelling.labels.get(row.name, {})))
    counts = {field: _count(field, new) for field in COUNTED}
    noted = cautions(batch, labelling)
    return Preview(new, duplicates, identical, failed, labelling.missing, counts, **noted)


def _count(field: str, files: list[tuple[str, Labels]]) -> dict[str, int]:
    spelling: dict[str, str] = {}
    values = (labels[field] for _, labels in files if field in labels)
    return dict(sorted(Counter(spelling.setdefault(v.casefold(), v) for v in values).items()))


def outcome(batch: Import) -> dict[str, Any]:
    """What became of each file. One that a failed or cancelled job never reached has failed."""
    state, rows = ImportFile.State, batch.files.order_by("name")
    imported, duplicates = rows.filter(state=state.IMPORTED), rows.filter(state=state.DUPLICATE)
    failed = rows.filter(state__in=[state.FAILED, state.PENDING]).values_list("name", "reason")
    twins, labelling = duplicates.values_list("name", "same_as"), labelling_of(batch)
    return {
        "imported": imported.count(),
        "duplicates": duplicates.count(),
        "failed": [{"file": name, "reason": why or "it was not reached"} for name, why in failed],
        "identical": [{"file": name, "same_as": twin} for name, twin in twins if twin != name],
        "unlabelled": list(imported.filter(labels={}).values_list("name", flat=True)),
        "missing": labelling.missing,
        **cautions(batch, labelling),
        "ignored": batch.ignored,
    }
