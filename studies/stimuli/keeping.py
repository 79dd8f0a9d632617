"""A corpus's finished stimuli: which are on show, their posters, and deleting the unused."""

from itertools import islice

from django.db import IntegrityError, transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, Q, QuerySet

from corpus.models import Consent, ImportFile, Recording
from corpus.removal import files_of
from corpus.storage import original_name
from labs import files
from labs.errors import InputError
from studies.models import Sequel, Stimulus
from studies.stimuli.locking import holding

POSTER_SIZE = (640, 360)
POSTER_WITHIN = 3  # seconds from the start, since all frames before it must be decoded
_AT_ONCE = 500  # stimuli deleted in one transaction


def on_show(stimuli: QuerySet[Stimulus]) -> QuerySet[Stimulus]:
    """Those that are finished and show nobody who has withdrawn."""
    withdrawn = Q(segment__recording__actor__consent=Consent.WITHDRAWN)
    later = Exists(Sequel.objects.filter(withdrawn, stimulus=OuterRef("pk")))
    return stimuli.exclude(duration=None).exclude(withdrawn).exclude(later)


def in_use() -> Q:
    """Whether anything refers to a stimulus. No list is kept, so none can fall out of date."""
    used = Q()
    for link in Stimulus._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.field is not Sequel.stimulus.field:
            rows = link.field.model._default_manager
            used |= Q(Exists(rows.filter(**{link.field.name: OuterRef("pk")})))
    return used


def unused(stimuli: QuerySet[Stimulus]) -> QuerySet[Stimulus]:
    """Those that no study has, and that could be rendered again."""
    return stimuli.exclude(kind=Stimulus.Kind.UPLOADED).exclude(in_use())


def poster(stimulus: Stimulus) -> str:
    """The stored name of a picture from the video, which is made when it is first asked for."""
    if (
        not files.exists(stimulus.poster_name)
        and (video := files.path(stimulus.file_name)).exists()
    ):
        import av

        from corpus.video import to_image

        # The first trial's middle: that of a joined stimulus may be the break between two.
        time = min(stimulus.segment.duration / 2, POSTER_WITHIN)
        with av.open(str(video)) as container, files.saving() as draft_of:
            for frame in container.decode(video=0):
                if frame.time >= time:
                    break
            image = to_image(frame)
            image.thumbnail(POSTER_SIZE)
            image.save(draft_of(stimulus.poster_name), quality=80)
    return stimulus.poster_name


def _remove_files(stimulus: Stimulus) -> None:
    """Of a deleted stimulus, unless another of the lab's has the same content."""
    with holding(stimulus.key):
        lab = stimulus.corpus.lab_id
        if not Stimulus.objects.filter(corpus__lab=lab, key=stimulus.key).exists():
            for name in files_of(stimulus):
                files.remove(name)


def delete_unused(stimuli: QuerySet[Stimulus]) -> int:
    """Delete the `unused` among the stimuli and their catch clips. Count those that were listed."""
    copies = Q(kind=Stimulus.Kind.CATCH, segment__in=stimuli.values("segment"))
    asked = Stimulus.objects.filter(Q(pk__in=stimuli.values("pk")) | copies)
    count, ids = 0, iter(unused(asked).values_list("pk", flat=True))
    while share := list(islice(ids, _AT_ONCE)):
        with transaction.atomic():
            rows = Stimulus.objects.filter(pk__in=share)
            list(rows.select_for_update())  # so that no study takes one after it was found unused
            gone = list(unused(rows).select_related("corpus"))
            rows.filter(pk__in=[stimulus.pk for stimulus in gone]).delete()
        for stimulus in gone:
            _remove_files(stimulus)
        count += sum(s.duration is not None and s.kind != Stimulus.Kind.CATCH for s in gone)
    return count


def delete_upload(stimulus: Stimulus) -> None:
    """Delete an uploaded video with its recording and its original."""
    recording, lab = stimulus.segment.recording, stimulus.corpus.lab_id
    row = Stimulus.objects.filter(pk=stimulus.pk, kind=Stimulus.Kind.UPLOADED)
    refusal = InputError("Only an uploaded video that no study uses can be deleted here.")
    delete_unused(row)  # the catch clips that a deleted draft has left behind
    try:
        with transaction.atomic():
            if not row.exclude(in_use()).delete()[0]:
                raise refusal
            recording.delete()
    except IntegrityError:  # a study has a catch clip that was made from it
        raise refusal from None
    _remove_files(stimulus)
    others = (
        Recording.objects.filter(corpus__lab=lab, digest=recording.digest),
        ImportFile.objects.filter(batch__corpus__lab=lab, digest=recording.digest),
    )
    with holding(stimulus.key):
        if not any(rows.exists() for rows in others):
            files.remove(original_name(lab, recording.digest))
