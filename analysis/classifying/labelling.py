"""A saved model labels a corpus's clips, or uploaded recordings."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, TypedDict

from django.db import transaction

from analysis.features.sets import SETS
from analysis.models.classifiers import Classifier, Labelling
from analysis.reports.model import made_up_notice
from corpus.models import Consent, Corpus, Segment
from labs import files, jobs
from labs.errors import InputError
from labs.working import Work

if TYPE_CHECKING:
    from analysis.learning.scoring import Floats

WARN_UNKNOWN = 0.25  # of a clip's features


class Answer(TypedDict, total=False):
    file: str  # an upload has this, and a corpus's clip the next four
    clip: int
    actor: str
    intended: str | None
    seen: bool  # the model learnt from this actor
    label: str
    probabilities: dict[str, float]
    notes: list[str]


def objection(classifier: Classifier) -> str:
    """Why the model can no longer be used, or nothing."""
    for name, version in classifier.feature_sets:
        if name not in SETS or SETS[name].version != version:
            now = f"version {SETS[name].version}" if name in SETS else "no such set"
            return (
                f"This model was trained on version {version} of the {name} features, and this "
                f"installation has {now}. Train it again."
            )
    if classifier.teachers().filter(consent=Consent.WITHDRAWN).exists():
        return "An actor whom this model learnt from has withdrawn. Train it again."
    return ""


@transaction.atomic
def start(classifier: Classifier, source: Corpus | str) -> Labelling:
    """`source` is a corpus, or the stored name of a folder of uploads, which the job removes."""
    if reason := objection(classifier):
        raise InputError(reason)
    corpus, folder = (None, source) if isinstance(source, str) else (source, "")
    if corpus and corpus.lab_id != classifier.corpus.lab_id:
        raise InputError("A model labels only the corpora of its own lab.")
    synthetic = classifier.synthetic or bool(corpus and corpus.synthetic)
    labelling = classifier.labellings.create(corpus=corpus, synthetic=synthetic)
    title, params = f"Label {corpus or 'uploaded files'}", {"labelling": labelling.pk}
    labelling.job = jobs.enqueue(classifier.corpus.lab, "labelling", title, folder=folder, **params)
    labelling.save(update_fields=["job"])
    return labelling


def labelling_job(work: Work, labelling: int, folder: str) -> None:
    if found := Labelling.objects.filter(pk=labelling, answers__isnull=True).first():
        _label(work, found, folder)
    if folder:
        files.remove(folder)


def _label(work: Work, labelling: Labelling, folder: str) -> None:
    import numpy as np

    from analysis.learning.saving import load

    classifier = labelling.classifier
    if reason := objection(classifier):
        raise InputError(reason)
    sets = [name for name, _ in classifier.feature_sets]
    if labelling.corpus:
        answers, table = _clips(work, classifier, labelling.corpus, sets)
    else:
        read = list(_uploads(work, labelling, files.path(folder), sets))
        if not (read or labelling.failed):
            raise InputError("None of these files is a motion file.")
        answers, table = [answer for answer, _ in read], np.array([row for _, row in read])
    if answers:
        recogniser = load(files.path(classifier.file_name))
        found = recogniser.probabilities(np.where(np.isfinite(table), table, np.nan))
        for answer, row, unknown in zip(answers, found, np.isnan(table).mean(axis=1), strict=True):
            answer["label"] = recogniser.classes[row.argmax()]
            answer["probabilities"] = dict(zip(recogniser.classes, row.tolist(), strict=True))
            if unknown > WARN_UNKNOWN:
                answer["notes"].append(f"{unknown:.0%} of its features could not be measured.")
    labelling.answers = answers
    labelling.save(update_fields=["answers", "failed", "synthetic"])


def _clips(
    work: Work, classifier: Classifier, corpus: Corpus, sets: list[str]
) -> tuple[list[Answer], "Floats"]:
    from analysis.classifying.dataset import features_of

    clips = Segment.objects.clips(corpus).order_by("pk")
    known = set(classifier.teachers().values_list("pk", flat=True))
    rows = clips.values_list("pk", "recording__actor", "recording__actor__code", "emotion__name")
    if not rows:
        raise InputError(f"{corpus} has no clips with motion.")
    answers = [
        Answer(clip=pk, actor=code, intended=emotion, seen=actor in known, notes=[])
        for pk, actor, code, emotion in rows
    ]
    return answers, features_of([answer["clip"] for answer in answers], sets, work.progress)


def _uploads(
    work: Work, labelling: Labelling, root: Path, sets: list[str]
) -> Iterator[tuple[Answer, "Floats"]]:
    """Each file that can be read is one clip. The others go into `labelling.failed`."""
    import numpy as np

    from corpus.importing.gathering import COMPANION
    from corpus.importing.sources import walk
    from corpus.motion import reading
    from corpus.motion.synthetic.mark import is_synthetic

    def having(*suffixes: str) -> Any:
        return lambda name: PurePosixPath(name).suffix.lower() in suffixes

    if not root.exists():
        raise InputError("The uploaded files are gone. Upload them again.")
    mappings = dict(labelling.classifier.corpus.lab.skeletons.values_list("signature", "answer"))
    found = walk(root, having(COMPANION), reading.MAX_BYTES, lambda done, total: None)
    skeletons = {source.name: source.data for source in found if source.data}
    for source in walk(root, having(*reading.SUFFIXES), reading.MAX_BYTES, work.progress):
        name, data = source.name, source.data
        try:
            if source.error:
                raise InputError(source.error)
            if data is None or (having(".csv")(name) and not reading.is_motion_table(data[:65536])):
                continue
            companion = skeletons.get(reading.companion_of(name, skeletons) or "")
            motion = reading.read_motion(data, name, companion=companion, mapping_for=mappings.get)
        except InputError as error:
            labelling.failed.append({"file": name, "reason": str(error)})
            continue
        labelling.synthetic |= is_synthetic(data)
        notes = [note.text for note in motion.notes if note.level == "warning"]
        row = np.concatenate([SETS[each].compute(motion) for each in sets])
        yield Answer(file=name, notes=notes), row


def sheet(labelling: Labelling) -> tuple[list[str], Iterator[list[object]]]:
    """The answers' header and rows."""
    classes = labelling.classifier.classes
    keys = ["clip", "actor", "intended", "seen"] if labelling.corpus_id else ["file"]
    mark = made_up_notice(labelling.synthetic, labelling.classifier.simulated)
    rows = (
        [
            *(answer[key] for key in (*keys, "label")),
            *(answer["probabilities"][name] for name in classes),
            *(" ".join(answer["notes"]), mark),
        ]
        for answer in labelling.answers or ()
    )
    return [*keys, "label", *(f"p_{name}" for name in classes), "notes", "made_up"], rows
