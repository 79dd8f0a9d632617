"""Each clip's features, computed once and kept."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, QuerySet

from analysis.features.sets import SETS, FeatureSet
from analysis.models import FeatureVector
from corpus.models import Corpus, Segment
from labs import jobs
from labs.models import Job
from labs.working import Work

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FEATURES = SETS["mlbns"]
PART_SIZE = 250  # clips


def _stored(features: FeatureSet) -> QuerySet[FeatureVector]:
    return FeatureVector.objects.filter(feature_set=features.name, version=features.version)


def lacking(corpus: int, feature_set: str = FEATURES.name) -> QuerySet[Segment]:
    """The corpus's clips whose features are not stored in this version."""
    return lacking_among(Segment.objects.clips(corpus), feature_set)


def lacking_among(clips: QuerySet[Segment], feature_set: str) -> QuerySet[Segment]:
    # Given `IN`, SQLite would go through the whole subquery for each clip.
    return clips.exclude(Exists(_stored(SETS[feature_set]).filter(segment=OuterRef("pk"))))


def start_computing(corpus: Corpus, feature_set: str) -> Job:
    title = f"Compute the {feature_set} features"
    return jobs.enqueue(corpus.lab, "features", title, corpus=corpus.pk, feature_set=feature_set)


def compute_corpus(work: Work, corpus: int, feature_set: str = FEATURES.name) -> list[jobs.Part]:
    ids = list(lacking(corpus, feature_set).order_by("pk").values_list("pk", flat=True))
    return jobs.shared_out("features-part", "segments", ids, PART_SIZE, feature_set=feature_set)


def compute_segments(work: Work, segments: list[int], feature_set: str) -> None:
    feature_table(segments, work.progress, feature_set)


def feature_table(
    segments: Sequence[int], progress: Callable[[int, int], None], feature_set: str = FEATURES.name
) -> "NDArray[np.float64]":
    """One row a segment, in the order given. What is not stored yet is computed now."""
    import numpy as np

    features = SETS[feature_set]
    rows: dict[int, bytes] = {}
    for at in range(0, len(segments), PART_SIZE):
        share = segments[at : at + PART_SIZE]
        stored = _stored(features).filter(segment__in=share).values_list("segment", "values")
        rows.update((pk, bytes(values)) for pk, values in stored)
        missing = Segment.objects.filter(pk__in=[pk for pk in share if pk not in rows])
        new, tag = [], {"feature_set": features.name, "version": features.version}
        for segment in missing.select_related("recording__corpus"):
            progress(len(rows), len(segments))
            rows[segment.pk] = features.compute(segment.motion()).astype("<f8").tobytes()
            new.append(FeatureVector(segment=segment, values=rows[segment.pk], **tag))
        FeatureVector.objects.bulk_create(new, ignore_conflicts=True)
    values = np.frombuffer(b"".join(rows[pk] for pk in segments), "<f8")
    return values.reshape(len(segments), len(features.names))
