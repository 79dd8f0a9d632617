"""A corpus of many clips, with their features."""

import json
import time
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from analysis.models import FeatureVector
from analysis.vectors import FEATURES, feature_table
from benchmarks.large.rows import digests, insert
from corpus.importing import reading, staging
from corpus.models import Consent, Corpus, Import, ImportFile, Recording, Segment
from corpus.motion.synthetic import ACTIONS, EMOTIONS, write_corpus
from labs.models import Job, Lab
from labs.working import run_next

CLIPS_AN_ACTOR, FEWEST_ACTORS = 746, 6
# Emilya has seven actions. The last borrows the motions of the first.
ALL_ACTIONS = (*ACTIONS, "walk with a box")
CELLS = len(EMOTIONS) * len(ALL_ACTIONS)

Indices = NDArray[np.int64]


def finish_jobs() -> None:
    """Beside any workers that are running."""
    while Job.objects.filter(state__in=Job.OPEN).exists():
        if not run_next():
            time.sleep(0.05)


def _imported(lab: Lab) -> Import:
    batch = Import.objects.create(corpus=staging.corpus_named(lab, "Made up"))
    with TemporaryDirectory() as folder:
        write_corpus(Path(folder), actors=1, rate=30)
        staging.stage(batch, Path(folder), lambda *_: None)
    reading.confirm(batch)
    finish_jobs()
    return batch


def _features(
    typical: NDArray[np.float64], actor: Indices, action: Indices, emotion: Indices
) -> NDArray[np.float64]:
    """Each clip blends the `typical` (action, emotion, feature) values, so emotions overlap."""
    random, emotions = np.random.default_rng(0), len(EMOTIONS)
    actors, mean, spread = actor.max() + 1, typical.mean(axis=1), typical.std(axis=1)
    blend = np.eye(emotions)[emotion] + random.normal(0, 0.25, (len(actor), emotions))
    blend += random.normal(0, 0.2, (actors, emotions, emotions))[actor, emotion]
    own = random.normal(0, 0.7, (actors, typical.shape[2]))[actor]
    values = mean[action] + spread[action] * (own + random.normal(0, 0.7, own.shape))
    for at, rows in enumerate(typical):
        values[action == at] += blend[action == at] @ (rows - mean[at])
    return np.asarray(np.where((typical < 0).any(axis=(0, 1)), values, np.abs(values)))


def made_up_corpus(lab: Lab, clips: int) -> Corpus:
    """In the order of their ids, clips go through every cell of every actor, take by take."""
    batch = _imported(lab)
    corpus = Corpus.objects.get(pk=batch.corpus_id)
    seeds = {(s.action, s.emotion): s for s in Segment.objects.clips(corpus).with_labels()}
    emotions = [corpus.emotions.get(name=name) for name in EMOTIONS]
    actions = [corpus.actions.get_or_create(name=name)[0] for name in ALL_ACTIONS]
    grid = [seeds[a, e] for a in (*actions[:-1], actions[0]) for e in emotions]
    actors = [corpus.actors.get()]
    for number in range(2, max(FEWEST_ACTORS, ceil(clips / CLIPS_AN_ACTOR)) + 1):
        actors.append(corpus.actors.create(name=f"synthetic-{number:02}", code=f"A-{number:04}"))
    corpus.actors.update(consent=Consent.MOTION)

    turn, cell = np.divmod(np.arange(len(seeds), clips), CELLS)
    take, actor = np.divmod(turn, len(actors))
    action, emotion = np.divmod(cell, len(emotions))
    labels = [
        {"actor": actors[who].name, "action": ALL_ACTIONS[a], "emotion": EMOTIONS[e], "take": t}
        for who, a, e, t in zip(actor, action, emotion, (take + 1).astype(str), strict=True)
    ]
    names = ["{actor}_{action}_{emotion}_{take}.bvh".format(**each) for each in labels]
    like, hashes = [grid[at].recording for at in cell], digests(len(cell), "clips")
    file = ImportFile(batch=batch, synthetic=True, state=ImportFile.State.IMPORTED)
    insert(file, name=names, digest=hashes, labels=map(json.dumps, labels))
    recordings = insert(
        Recording(corpus=corpus, rate=grid[0].recording.rate, oriented=grid[0].recording.oriented),
        actor_id=[actors[at].pk for at in actor],
        source_name=names,
        digest=hashes,
        motion_digest=[each.motion_digest for each in like],
        frames=[each.frames for each in like],
    )
    segments = insert(
        Segment(start=0, whole=True),
        recording_id=recordings,
        stop=[each.frames for each in like],
        emotion_id=[emotions[at].pk for at in emotion],
        action_id=[actions[at].pk for at in action],
        take=[each["take"] for each in labels],
    )
    typical = feature_table([seed.pk for seed in grid], lambda *_: None)
    values = _features(typical.reshape(len(actions), len(emotions), -1), actor, action, emotion)
    vector = FeatureVector(feature_set=FEATURES.name, version=FEATURES.version)
    insert(vector, segment_id=segments, values=(row.astype("<f8").tobytes() for row in values))
    return corpus
