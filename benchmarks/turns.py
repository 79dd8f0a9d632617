"""How well takes are segmented: made-up ones against their truth, real ones against labels."""

import time
from collections.abc import Iterable, Iterator
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from benchmarks.realdata import unpacked
from corpus.motion.model import Joint, Motion
from corpus.motion.reading import read_file, read_motion
from corpus.motion.segmentation import METHODS, Span
from corpus.motion.segmentation.spans import runs
from corpus.motion.synthetic import EMOTIONS, Take, long_walk, repeated_trials

SEED = 7041  # not used while the methods were developed, nor by any test
ANGLES = (45, 90, 135, 180)
RATES = (30, 60, 100, 120)
TRIAL_TOLERANCE = 0.3  # seconds


def motion_of(take: Take) -> Motion:
    return read_motion(take.bvh.encode(), "take.bvh")


def found_turns(motion: Motion) -> list[Span]:
    return [span for span in METHODS["turns"](motion) if span.label != "straight"]


def turn_error(take: Take, motion: Motion) -> float:
    """The worst onset or offset, in steps. Infinite if a turn is missed, added or reversed."""
    found = found_turns(motion)
    truth = ["turn left" if turn.degrees > 0 else "turn right" for turn in take.turns]
    if [span.label for span in found] != truth:
        return np.inf
    step = np.median(np.diff(sorted(take.left_strikes + take.right_strikes)))
    errors = [
        max(abs(span.start - turn.start), abs(span.end - turn.end))
        for span, turn in zip(found, take.turns, strict=True)
    ]
    return float(max(errors, default=0) / step)


def trial_error(take: Take, motion: Motion) -> float:
    """The worst boundary, in seconds. Infinite if a trial is missed or added."""
    found = [(span.start, span.end) for span in METHODS["trials"](motion)]
    if len(found) != len(take.trials):
        return np.inf
    return float(np.abs(np.subtract(found, take.trials)).max())


def _cast(people: int, first: int) -> Iterator[tuple[int, str, int]]:
    """A new person for every take, in every emotion and at every frame rate."""
    for index, (person, emotion) in enumerate(product(range(people), EMOTIONS)):
        yield first + index, emotion, RATES[person % len(RATES)]


def _share(outcomes: Iterable[bool]) -> float:
    return round(float(np.mean(list(outcomes))), 4)


def synthetic_walks(seed: int) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    errors: dict[str, list[float]] = {}
    strikes: list[float] = []
    for group, angle in enumerate((*ANGLES, "mixed", "straight")):
        for actor, emotion, rate in _cast(16, 1000 * group):
            count = 0 if angle == "straight" else rng.integers(1, 5)
            sizes = angle if isinstance(angle, int) else rng.uniform(45, 180, count)
            take = long_walk(
                (sizes * rng.choice([-1, 1], count)).tolist(),
                emotion,
                straight=(2, 4) if count else (5, 15),
                pause=rng.choice([0, 1.5]),
                actor=actor,
                seed=seed,
                rate=rate,
            )
            motion = motion_of(take)
            errors.setdefault(str(angle), []).append(turn_error(take, motion))
            starts = np.array([span.start for span in METHODS["cycles"](motion)] or [np.inf])
            strikes += [np.abs(starts - strike).min() for strike in take.left_strikes[1:-2]]
    straight = errors.pop("straight")
    turning = np.concatenate(list(errors.values()))
    return {
        "walks": len(turning),
        "parsed": _share(turning <= 1),
        "parsed_by_angle": {name: _share(e <= 1 for e in group) for name, group in errors.items()},
        "median_worst_error_steps": round(float(np.median(turning)), 2),
        "straight_walks": len(straight),
        "false_alarms": _share(error > 0 for error in straight),
        "heel_strikes": len(strikes),
        "cycles_within_100_ms": _share(error <= 0.1 for error in strikes),
    }


def synthetic_trials(seed: int) -> dict[str, object]:
    errors = []
    for group, action in enumerate(("sit down", "knock", "lift", "throw")):
        for actor, emotion, rate in _cast(4, 1000 * group):
            take = repeated_trials(action, emotion, actor=actor, seed=seed, rate=rate)
            errors.append(trial_error(take, motion_of(take)))
    return {
        "trial_takes": len(errors),
        "trials_counted": _share(np.isfinite(errors)),
        "trials_timed": _share(error <= TRIAL_TOLERANCE for error in errors),
    }


def _against(files: Iterable[Path], *labels: str) -> dict[str, object]:
    """How many files hold exactly these turns, and which do not."""
    found = {file.stem: found_turns(read_file(file)) for file in sorted(files)}
    wrong = [name for name, spans in found.items() if tuple(s.label for s in spans) != labels]
    return {"clips": len(found), "wrong": wrong}


def real_walks() -> dict[str, object]:
    gait, bandai = unpacked("gait"), unpacked("bandai")
    others = ("run", "dash", "walk-back", "walk-left", "walk-right")
    return {
        "aalto_straight": _against(gait.rglob("*.bvh")),
        "bandai_straight": _against(bandai.rglob("*_walk_*.bvh")),
        "bandai_other_gaits": _against(f for o in others for f in bandai.rglob(f"*_{o}_*.bvh")),
        "bandai_left": _against(bandai.rglob("*_walk-turn-left_*.bvh"), "turn left"),
        "bandai_right": _against(bandai.rglob("*_walk-turn-right_*.bvh"), "turn right"),
    }


def _turning_steps(motion: Motion) -> tuple[float, float, float]:
    """Onset, offset and step time from the footprints, which the method does not look at.

    A turn lasts from the first lift to the last landing of a foot that comes down 15 degrees round.
    """
    swings, strides = [], []
    for ankle, toe in ((Joint.LEFT_ANKLE, Joint.LEFT_TOE), (Joint.RIGHT_ANKLE, Joint.RIGHT_TOE)):
        heel, tip = motion.positions[:, [ankle, toe]].swapaxes(0, 1)
        pace = np.linalg.norm(np.gradient(tip, axis=0), axis=1) * motion.rate
        stances = [
            (a, b) for a, b in runs(pace < 0.4, motion.rate / 10) if b - a > motion.rate / 10
        ]
        pointing = (tip - heel) @ np.array([1j, 0, 1])
        for (landed, lifts), (lands, leaves) in pairwise(stances):
            strides.append(lands - landed)
            turned = pointing[lands:leaves].mean() / pointing[landed:lifts].mean()
            if abs(np.angle(turned, deg=True)) > 15:
                swings += [lifts, lands]
    step = float(np.median(strides)) / 2
    return min(swings) / motion.rate, max(swings) / motion.rate, step / motion.rate


def real_boundaries() -> dict[str, object]:
    errors = []
    for file in sorted(unpacked("bandai").rglob("*_walk-turn-*.bvh")):
        motion = read_file(file)
        onset, offset, step = _turning_steps(motion)
        found = found_turns(motion) or [Span(np.inf, np.inf, "")]
        errors.append([(found[0].start - onset) / step, (found[-1].end - offset) / step])
    onsets, offsets = np.abs(errors).T
    return {
        "bandai_against_footprints": {
            "onset_within_a_step": _share(onsets <= 1),
            "offset_within_a_step": _share(offsets <= 1),
            "median_steps_late": np.median(errors, axis=0).round(2).tolist(),
        }
    }


def real_trials() -> dict[str, object]:
    """Each of these clips holds one gesture, from rest to rest."""
    gestures = ("raise-up-*", "wave-*", "bow", "guide")
    files = [file for name in gestures for file in unpacked("bandai").rglob(f"*_{name}_*.bvh")]
    counts = {file.stem: len(METHODS["trials"](read_file(file))) for file in sorted(files)}
    wrong = [name for name, count in counts.items() if count != 1]
    return {"bandai_gestures": {"clips": len(counts), "wrong": wrong}}


def speed() -> dict[str, int]:
    """Times real time, on one core, for 120 turns at 240 Hz."""
    motion = motion_of(long_walk([180, -90] * 60, rate=240))
    figures = {}
    for name, method in METHODS.items():
        began = time.process_time()
        method(motion)
        figures[name] = round(motion.duration / (time.process_time() - began))
    return figures


def run() -> dict[str, object]:
    real = real_walks() | real_boundaries() | real_trials()
    return synthetic_walks(SEED) | synthetic_trials(SEED) | real | {"times_real_time": speed()}
