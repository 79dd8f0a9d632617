"""Removing wrongly imported recordings, with all that was made from them."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError

from corpus import usage
from corpus.cutting import curve_name
from corpus.labels.vocabulary import TERMS, Vocabulary, prune
from corpus.models import Corpus, ImportFile, Recording, Segment
from corpus.models.studio import ReferenceVideo
from corpus.storage import motion_name, original_name
from labs import files
from labs.errors import InputError


@transaction.atomic
def remove_recordings(corpus: Corpus, chosen: QuerySet[Recording]) -> int:
    """Remove all of them or, if a study uses one, none. Returns how many went."""
    Vocabulary(corpus)  # an import must not find them present while they go
    recordings = corpus.recordings.filter(pk__in=chosen.values("pk"))
    segments = Segment.objects.filter(recording__in=recordings)
    usage.refuse_if_studied(segments, "nothing was removed")
    digests = list(recordings.values_list("digest", "companion_digest", "motion_digest"))
    labels = {("actor", name) for name in recordings.values_list("actor__name", flat=True)}
    for field in TERMS:
        labels |= {(field, name) for name in segments.values_list(f"{field}__name", flat=True)}
    ImportFile.objects.filter(batch__corpus=corpus, digest__in=recordings.values("digest")).delete()
    videos = ReferenceVideo.objects.filter(recording__in=recordings)
    _remove_afterwards(videos.values_list("folder", flat=True))
    try:
        drop_stimuli(corpus, segments)
        recordings.only("pk").delete()
    except (ProtectedError, RestrictedError) as error:
        kind = next(iter(error.args[1]))._meta.verbose_name
        raise InputError(f"a {kind} rests on one of them, so nothing was removed") from None
    prune(corpus, labels)
    originals = {digest for row in digests for digest in row[:2]}
    for rows in (
        ImportFile.objects.filter(batch__corpus__lab=corpus.lab_id),
        Recording.objects.filter(corpus__lab=corpus.lab_id),
    ):
        originals -= {d for pair in rows.values_list("digest", "companion_digest") for d in pair}
    _remove_afterwards(original_name(corpus.lab_id, digest) for digest in originals - {""})
    drop_motions(corpus.lab_id, {row[2] for row in digests})
    return len(digests)


def drop_stimuli(corpus: Corpus, segments: QuerySet[Segment]) -> None:
    """Their videos go too, unless another corpus of the lab has the same."""
    stimuli = usage.stimuli_of(segments)
    videos = {
        stimulus.key: (stimulus.file_name, stimulus.poster_name, stimulus.motions_name)
        for stimulus in stimuli.select_related("corpus")
    }
    stimuli.delete()
    others = stimuli.model._default_manager.filter(corpus__lab=corpus.lab_id)
    kept = set(others.values_list("key", flat=True))
    _remove_afterwards(name for key in videos.keys() - kept for name in videos[key])


def drop_motions(lab: int, digests: set[str]) -> None:
    """Those of these stored motions that no recording has any longer."""
    kept = Recording.objects.filter(corpus__lab=lab).values_list("motion_digest", flat=True)
    unused = digests - {"", *kept}
    _remove_afterwards(name(lab, digest) for digest in unused for name in (motion_name, curve_name))


def _remove_afterwards(names: Iterable[str]) -> None:
    doomed = list(names)

    def remove() -> None:
        for name in doomed:
            files.remove(name)

    transaction.on_commit(remove)
