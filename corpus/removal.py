"""Removing wrongly imported recordings, with all that was made from them."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError

from corpus import usage
from corpus.cutting import curve_name
from corpus.labels.vocabulary import TERMS, Vocabulary, prune
from corpus.models import Corpus, ImportFile, Recording, Segment
from corpus.storage import motion_name, original_name
from labs import files
from labs.errors import InputError
from labs.models import Lab, Leftover

_AT_ONCE = 500  # digests whose files go while the lab's imports wait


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
    try:
        drop_stimuli(corpus, segments)
        recordings.only("pk").delete()
    except (ProtectedError, RestrictedError) as error:
        kind = next(iter(error.args[1]))._meta.verbose_name
        raise InputError(f"a {kind} rests on one of them, so nothing was removed") from None
    prune(corpus, labels)
    drop_stored(corpus.lab_id, digests)
    return len(digests)


def drop_stimuli(corpus: Corpus, segments: QuerySet[Segment]) -> None:
    """Their videos go too, unless another corpus of the lab has the same."""
    stimuli = usage.stimuli_of(segments)
    drop_videos(corpus, stimuli)
    stimuli.delete()


def drop_videos(corpus: Corpus, stimuli: QuerySet[Any]) -> None:
    """The files of stimuli that are about to be deleted."""
    sample = stimuli.model(corpus=corpus)

    def names(key: str) -> list[str]:
        sample.key = key
        return [sample.file_name, sample.poster_name, sample.motions_name]

    keys = set(stimuli.values_list("key", flat=True))
    remove_afterwards(corpus.lab_id, ((key, names(key)) for key in keys))


def drop_stored(lab: int, digests: Sequence[Sequence[str]]) -> None:
    """Each row has the digests of an original, of its companion and, if read, of its motion."""
    originals = {digest for row in digests for digest in row[:2]} - {""}
    remove_afterwards(lab, ((digest, [original_name(lab, digest)]) for digest in originals))
    drop_motions(lab, {digest for row in digests for digest in row[2:]})


def drop_motions(lab: int, digests: set[str]) -> None:
    """Those of these stored motions that no recording has any longer."""
    remove_afterwards(lab, ((d, [motion_name(lab, d), curve_name(lab, d)]) for d in digests - {""}))


def remove_afterwards(lab: int, named: Iterable[tuple[str, list[str]]]) -> None:
    """Remove each digest's files once the transaction commits, unless a row then has the digest."""
    pairs = iter(named)
    while share := list(islice(pairs, _AT_ONCE)):
        Leftover.objects.create(lab_id=lab, files=share)
    # A large corpus's files take minutes, so the sweep removes what this leaves.
    transaction.on_commit(lambda: clear_leftovers(), robust=True)


def clear_leftovers(seconds: float = 2) -> bool:
    """Stop after about `seconds`, and say whether all is done. Several processes may call it."""
    deadline = time.monotonic() + seconds
    while first := Leftover.objects.order_by("pk").values_list("pk", "lab").first():
        with transaction.atomic():
            # As an import does, which must not count on an original that is about to go.
            Lab.objects.select_for_update(no_key=True).get(pk=first[1])
            for leftover in Leftover.objects.filter(pk=first[0]):
                kept = _still_used(first[1], [digest for digest, _ in leftover.files if digest])
                for name in (n for d, names in leftover.files if d not in kept for n in names):
                    files.remove(name)
                leftover.delete()
        if time.monotonic() > deadline:
            break
    return not Leftover.objects.exists()


def _still_used(lab: int, digests: list[str]) -> set[str]:
    recordings = Recording.objects.filter(corpus__lab=lab)
    listed = ImportFile.objects.filter(batch__corpus__lab=lab)
    stimuli = apps.get_model("studies", "Stimulus").objects.filter(corpus__lab=lab)
    columns: list[tuple[QuerySet[Any], str]] = [(recordings, "motion_digest"), (stimuli, "key")]
    columns += product((recordings, listed), ("digest", "companion_digest"))
    return {
        digest
        for rows, column in columns
        for digest in rows.filter(**{f"{column}__in": digests}).values_list(column, flat=True)
    }
