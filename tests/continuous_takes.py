"""A corpus in which two actors' takes are cut and labelled, and two actors' are raw."""

from itertools import product

from corpus.motion.synthetic import continuous
from corpus.segments import Cut, set_segments
from tests import factories

ORDER = ["knock", "throw", "sit down", "knock", "throw"]


def half_labelled(lab, folder):
    folder.mkdir()
    sheet, trials = ["file,actor,emotion"], {}
    for actor, emotion in product(range(1, 5), ("anger", "sadness")):
        name, made = f"{actor}-{emotion}.bvh", continuous(ORDER, emotion, actor=actor, rate=30)
        (folder / name).write_text(made.bvh)
        sheet.append(f"{name},a{actor},{emotion}")
        trials[name] = made.trials
    (folder / "labels.csv").write_text("\n".join(sheet))
    corpus = factories.imported(lab, folder).corpus
    for recording in corpus.recordings.filter(actor__name__in=["a1", "a2"]):
        spans = zip(trials[recording.source_name], ORDER, strict=True)
        set_segments(recording, [Cut(*times, {"action": action}) for times, action in spans])
    return corpus
