"""Removing wrongly imported recordings, with all that was made from them."""

import time
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import ProtectedError, QuerySet, RestrictedError

from corpus import usage
from corpus.cutting import curve_name
from corpus.labels.vocabulary import TERMS, Vocabulary, prune
from corpus.models import Corpus, ImportFile, Recording, Segment
from corpus.models.studio import ReferenceVideo
from corpus.storage import motion_name, original_name
from corpus.turns import PAUSE_SECONDS, give_way, in_turns
from labs import files
from labs.errors import InputError
from labs.models import Job, Lab, Leftover
from labs.purging import purge

TURN = 2000  # recordings removed in one transaction
_AT_ONCE = 500  # digests whose files go while the lab's imports wait

Named = Iterable[tuple[str, list[str]]]  # digests, each with the names of its files


def remove_recordings(corpus: Corpus, chosen: QuerySet[Recording]) -> int:
    """Remove all of them or, if a study uses one, none. Returns how many went.

    Many go in turns, so a study that takes one meanwhile stops the removal there.
    """
    recordings = corpus.recordings.filter(pk__in=chosen.values("pk"))
    segments = Segment.objects.filter(recording__in=recordings)
    usage.refuse_if_studied(segments, "nothing was removed")
    labels = {("actor", name) for name in recordings.values_list("actor__name", flat=True)}
    for field in TERMS:
        names = segments.values_list(f"{field}__name", flat=True).distinct()
        labels |= {(field, name) for name in names}
    count = 0
    try:
        for share in in_turns(list(recordings.order_by("pk").values_list("pk", flat=True)), TURN):
            outcome = f"only {count:,} were removed" if count else "nothing was removed"
            count += _remove(corpus, Recording.objects.filter(pk__in=share), outcome)
    finally:
        with transaction.atomic():
            Vocabulary(corpus)
            prune(corpus, labels)
            _clear_on_commit()
    return count


@transaction.atomic
def _remove(corpus: Corpus, recordings: QuerySet[Recording], if_refused: str) -> int:
    Vocabulary(corpus)  # an import must not find them present while they go
    segments = Segment.objects.filter(recording__in=recordings)
    usage.refuse_if_studied(segments, if_refused)
    digests = list(recordings.values_list("digest", "companion_digest", "motion_digest"))
    stimuli = usage.stimuli_of(segments)
    _note(corpus.lab_id, chain(_videos(corpus, stimuli), _stored(corpus.lab_id, digests)))
    try:
        stimuli.only("pk").delete()
    except (ProtectedError, RestrictedError) as error:
        kind = next(iter(error.args[1]))._meta.verbose_name
        raise InputError(f"a {kind} rests on one of them, so {if_refused}") from None
    listed = ImportFile.objects.filter(digest__in=recordings.values("digest"))
    listed.filter(batch__corpus=corpus).delete()
    ReferenceVideo.objects.filter(recording__in=recordings).delete()  # a signal removes their files
    purge(recordings)
    return len(digests)


def files_of(stimulus: Any) -> list[str]:
    own = [stimulus.file_name, stimulus.poster_name, stimulus.motions_name]
    return own + usage.shown_features(stimulus.corpus.lab_id, stimulus.key)


def _videos(corpus: Corpus, stimuli: QuerySet[Any]) -> Named:
    sample = stimuli.model(corpus=corpus)
    for key in set(stimuli.values_list("key", flat=True)):
        sample.key = key
        yield key, files_of(sample)


def _stored(lab: int, digests: Sequence[Sequence[str]]) -> Named:
    for digest in {digest for row in digests for digest in row[:2]} - {""}:
        yield digest, [original_name(lab, digest)]
    yield from _motions(lab, {digest for row in digests for digest in row[2:]})


def _motions(lab: int, digests: set[str]) -> Named:
    return ((d, [motion_name(lab, d), curve_name(lab, d)]) for d in digests - {""})


def drop_stimuli(corpus: Corpus, segments: QuerySet[Segment]) -> None:
    """Their videos go too, unless another corpus of the lab has the same."""
    stimuli = usage.stimuli_of(segments)
    drop_videos(corpus, stimuli)
    stimuli.delete()


def drop_videos(corpus: Corpus, stimuli: QuerySet[Any]) -> None:
    """The files of stimuli that are about to be deleted."""
    remove_afterwards(corpus.lab_id, _videos(corpus, stimuli))


def drop_stored(lab: int, digests: Sequence[Sequence[str]]) -> None:
    """Each row has the digests of an original, of its companion and, if read, of its motion."""
    remove_afterwards(lab, _stored(lab, digests))


def drop_motions(lab: int, digests: set[str]) -> None:
    """Those of these stored motions that no recording has any longer."""
    remove_afterwards(lab, _motions(lab, digests))


def remove_afterwards(lab: int, named: Named) -> None:
    """Remove each digest's files once the transaction commits, unless a row then has the digest."""
    _note(lab, named)
    _clear_on_commit()


def _note(lab: int, named: Named) -> None:
    pairs = iter(named)
    while share := list(islice(pairs, _AT_ONCE)):
        Leftover.objects.create(lab_id=lab, files=share)


def _clear_on_commit() -> None:
    # A large corpus's files take minutes, so the sweep removes what this leaves.
    transaction.on_commit(lambda: clear_leftovers(), robust=True)


def clear_leftovers(seconds: float = 2) -> bool:
    """Stop after about `seconds`, and say whether all is done. Several processes may call it."""
    began = rested = time.monotonic()
    # Each share searches its lab's rows, which is quicker once a large deletion is over.
    deleting = Job.objects.filter(kind="delete", state=Job.State.RUNNING).values("lab")
    due = Leftover.objects.exclude(lab__in=deleting).order_by("pk")
    while first := due.values_list("pk", "lab").first():
        with transaction.atomic():
            # As an import does, which must not count on an original that is about to go.
            Lab.objects.select_for_update(no_key=True).get(pk=first[1])
            for leftover in Leftover.objects.filter(pk=first[0]):
                kept = _still_used(first[1], [digest for digest, _ in leftover.files if digest])
                files.remove(*(n for d, names in leftover.files if d not in kept for n in names))
                leftover.delete()
        if time.monotonic() > began + seconds:
            break
        if time.monotonic() > rested + PAUSE_SECONDS:
            give_way()
            rested = time.monotonic()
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
