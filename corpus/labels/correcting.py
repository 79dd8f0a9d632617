"""Labelling a corpus's recordings anew, from a sheet or a pattern."""

from dataclasses import dataclass

from corpus.importing.preview import label_files
from corpus.labels.values import Labels
from corpus.models import Corpus, Segment


@dataclass(frozen=True)
class Corrections:
    labels: dict[Segment, Labels]  # of whole segments, for `relabel`
    problems: dict[str, str]  # files left as they were, with the reason
    missing: list[str]  # in the sheet, but not in the corpus


def read_corrections(corpus: Corpus, pattern: str, sheet_name: str, sheet: bytes) -> Corrections:
    """Labels that the sheet or pattern does not give are absent, and so stay as they are."""
    wholes: dict[str, list[Segment]] = {}
    digests = {}
    rows = Segment.objects.filter(recording__corpus=corpus, whole=True).values_list(
        "pk", "recording", "recording__source_name", "recording__digest"
    )
    for pk, recording, name, digest in rows:
        wholes.setdefault(name, []).append(Segment(pk=pk, recording_id=recording))
        digests[name] = digest
    labelling = label_files(digests, pattern, sheet_name, sheet)
    problems = dict(labelling.problems)
    changes: dict[Segment, Labels] = {}
    for name, labels in labelling.labels.items():
        if len(wholes[name]) > 1 and not pattern:
            problems[name] = "several recordings have this name: label them on their own pages"
        if name not in problems:
            changes |= dict.fromkeys(wholes[name], labels)
    return Corrections(changes, problems, labelling.missing)
