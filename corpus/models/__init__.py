"""Who was recorded, doing what, in which emotion, and how the files came in."""

from corpus.models import studio
from corpus.models.corpora import (
    Action,
    Actor,
    Consent,
    Corpus,
    CorpusData,
    Emotion,
    Scenario,
    Term,
)
from corpus.models.imports import Import, ImportFile, Skeleton
from corpus.models.recordings import Recording, Segment, Segments

__all__ = [
    "Action",
    "Actor",
    "Consent",
    "Corpus",
    "CorpusData",
    "Emotion",
    "Import",
    "ImportFile",
    "Recording",
    "Scenario",
    "Segment",
    "Segments",
    "Skeleton",
    "Term",
    "studio",
]
