"""Actions in clips and in continuous takes, and the cost of finding them. See docs/sequences.md."""

import csv
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.features.sets import SETS
from analysis.learning import auto, svm
from analysis.learning.clips import Clips
from analysis.learning.intervals import gain
from analysis.learning.scoring import probabilities
from analysis.reports.learning import Options, recognition
from analysis.sequences.actions import Repertoire, learn
from analysis.sequences.hmm import Hmm
from analysis.sequences.observations import Floats, observe
from analysis.sequences.parsing import agreement, cut_out, parse
from benchmarks import realdata
from corpus.motion import synthetic
from corpus.motion.model import Motion
from corpus.motion.reading import read_file, read_motion
from corpus.motion.segmentation import Span
from corpus.motion.synthetic.joining import join

SEED = 11
JOINED, SHUFFLES = 10, 4  # clips in a sequence; times that each clip is dealt into one
ON_THE_SPOT = ("sit down", "knock", "lift", "throw")
Known = tuple[Motion, list[Span]]


def run() -> dict[str, Any]:
    real, repertoire, clips = bandai()
    return {
        **real,
        "synthetic_frame_agreement": made_up(),
        **_speed(repertoire, clips),
        "mpi": _bias(),
    }


def bandai() -> tuple[dict[str, Any], Repertoire, list[Motion]]:
    """Set 2, with each style held out in turn; then the last fold's models and clips."""
    folder, random = realdata.unpacked("bandai"), np.random.default_rng(SEED)
    with (folder / "labels.csv").open() as sheet:
        rows = [row for row in csv.DictReader(sheet) if row["file"].startswith("dataset2/")]
    rows.sort(key=lambda row: row["emotion"])
    motions = [read_file(folder / row["file"]) for row in rows]
    seen = [observe(motion) for motion in motions]
    actions, styles = (np.array([row[key] for row in rows]) for key in ("action", "emotion"))
    right, scores = {}, []
    for style in np.unique(styles).tolist():
        test = np.flatnonzero(styles == style)
        taught = {a: np.flatnonzero((actions == a) & (styles != style)) for a in actions.tolist()}
        models = learn({action: [seen[at] for at in own] for action, own in taught.items()})
        right[style] = float(np.mean([models.recognise(seen[at]) == actions[at] for at in test]))
        dealt = np.reshape([random.permutation(test) for _ in range(SHUFFLES)], (-1, JOINED))
        scores += _scored(
            models, [join([motions[i] for i in d], actions[d].tolist()) for d in dealt]
        )
    figures = {
        "action_accuracy": round(float(np.mean(list(right.values()))), 4),
        "frame_agreement": _pooled(scores),
        "action_accuracy_by_style": right,
    }
    return figures, models, [motions[at] for at in test]


def made_up(actors: int = 8) -> float:
    """Each pair of actors is held out in turn. Pauses count, as "other"."""
    random, takes, scores = np.random.default_rng(SEED), [], []
    for actor, take in np.ndindex(actors, 4):
        order = random.permutation(ON_THE_SPOT * 2).tolist()
        emotion = str(random.choice(synthetic.EMOTIONS))
        made = synthetic.continuous(order, emotion, actor=actor, take=take, seed=SEED, rate=30)
        spans = [Span(*times, action) for times, action in zip(made.trials, order, strict=True)]
        takes.append((actor // 2, (read_motion(made.bvh.encode(), "take.bvh"), spans)))
    for held_out in range(actors // 2):
        examples: dict[str, list[Floats]] = {}
        for motion, spans in (known for pair, known in takes if pair != held_out):
            for action, own in cut_out(observe(motion), spans).items():
                examples.setdefault(action, []).extend(own)
        models = learn(examples, either_hand=ON_THE_SPOT[1:])  # some actors are left-handed
        scores += _scored(models, [known for pair, known in takes if pair == held_out])
    return _pooled(scores)


def _scored(models: Repertoire, takes: Sequence[Known]) -> list[tuple[float, float]]:
    """Neither the order nor the count of actions is given."""
    return [(agreement(parse(models, observe(m)), s, m.duration), m.duration) for m, s in takes]


def _pooled(scores: list[tuple[float, float]]) -> float:
    shares, seconds = zip(*scores, strict=True)
    return round(float(np.average(shares, weights=seconds)), 4)


def _bias() -> dict[str, Any]:
    """The `svm` report's figures, and what Bernhardt's features or votes would add to `auto`."""
    folder = realdata.unpacked("mpi")
    rows = pd.read_csv(folder / "labels.csv").rename(columns={"emotion": "label", "actor": "group"})
    motions = [read_file(folder / name) for name in rows["file"]]
    ours, his = (
        np.hstack([[SETS[name].compute(motion) for motion in motions] for name in sets])
        for sets in (auto.FEATURE_SETS, svm.FEATURE_SETS)
    )
    clips = Clips(rows, his, svm.FEATURE_SETS)
    summary = recognition.report(clips, Options(method="svm"), lambda *_: None).summary
    plain = probabilities(auto.make_auto, ours, clips.folds)
    tried = {
        "auto_with_features": probabilities(auto.make_auto, np.c_[ours, his], clips.folds),
        "auto_with_votes": plain * probabilities(svm.Svm, his, clips.folds),
    }
    gains = {k: gain(clips.folds, v.argmax(axis=1), plain.argmax(axis=1)) for k, v in tried.items()}
    return {**summary["bias"], **{name: astuple(each) for name, each in gains.items()}}


def _seconds(task: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        task()
        times.append(time.process_time() - began)
    return min(times)


def _speed(models: Repertoire, clips: list[Motion]) -> dict[str, float]:
    """From a motion in memory to its segments. The 30 Hz clips' frames are each held four times."""
    source = join(clips, [""] * len(clips))[0]

    def cost(minutes: int) -> tuple[float, int]:
        at = np.arange(minutes * 60 * 120) // 4 % source.frames
        arrays = source.positions[at], source.orientations[at]
        motion = Motion(*arrays, 120, source.measured[at], source.oriented)
        seconds = _seconds(lambda: parse(models, observe(motion)))
        tracemalloc.start()
        parse(models, observe(motion))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    short, long = cost(6), cost(60)
    model = next(action.hmm for action in models.actions if action.hmm.cyclic)
    peer, gains = hmmlearn_twin(model), []
    for frames in (100, 100_000):
        seen = np.random.default_rng(SEED).normal(size=(frames, model.means.shape[1]))
        batch = [seen] * (100_000 // frames)
        theirs, ours = (_seconds(partial(_decode, each, batch)) for each in (peer, model))
        gains.append(theirs / ours)
    return {
        "times_real_time": round(3600 / long[0]),
        "hour_vs_six_minutes_time": round(long[0] / short[0], 1),
        "hour_vs_six_minutes_memory": round(long[1] / short[1], 1),
        "hour_megabytes": round(long[1] / 1e6),
        "vs_hmmlearn": round(min(gains), 1),
    }


def _decode(model: Hmm, takes: list[Floats]) -> None:
    for seen in takes:
        model.decode(seen)


def hmmlearn_twin(model: Hmm) -> Any:
    """The same cyclic model in hmmlearn."""
    from hmmlearn.hmm import GaussianHMM

    twin = GaussianHMM(len(model.means), "diag")
    start, stay, move, _ = np.exp(model.chain)
    twin.startprob_, twin.transmat_ = start, np.diag(stay) + np.roll(np.diag(move), 1, axis=1)
    twin.means_, twin.covars_ = model.means, model.variances
    return twin
