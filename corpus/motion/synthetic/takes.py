"""Single made-up recordings, with the truth about what happens in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.motion.model import MotionError
from corpus.motion.synthetic import gestures
from corpus.motion.synthetic.body import Pose, solve
from corpus.motion.synthetic.skeleton import bvh_text, skeleton
from corpus.motion.synthetic.standing import stand
from corpus.motion.synthetic.style import EMOTIONS, Actor, Style, draw_actor
from corpus.motion.synthetic.walking import Turn, plan, walk

ACTIONS = ("walk", "turn", "sit down", "knock", "lift", "throw")

_ONCE: dict[str, gestures.Gesture] = {
    "sit down": gestures.sit_down,
    "knock": gestures.knock,
    "lift": gestures.lift,
    "throw": gestures.throw,
}
_REPEATED = _ONCE | {"sit down": gestures.sit_and_rise}
_RATES = (10, 1000)
_SHORTEST = 3.0  # seconds


@dataclass(frozen=True)
class Take:
    """BVH text and its ground truth. Times are seconds from the first frame."""

    bvh: str
    turns: tuple[Turn, ...] = ()
    left_strikes: tuple[float, ...] = ()  # of the heel
    right_strikes: tuple[float, ...] = ()
    trials: tuple[tuple[float, float], ...] = ()  # start and end of each action done on the spot


def check(actions: Sequence[str], emotions: Sequence[str], rate: float, seed: int) -> None:
    for kind, names, known in (("action", actions, ACTIONS), ("emotion", emotions, EMOTIONS)):
        for name in names:
            if name not in known:
                raise MotionError(
                    f"No synthetic {kind} is called {name!r}: use {', '.join(known)}."
                )
    if not _RATES[0] <= rate <= _RATES[1]:
        raise MotionError(f"The frame rate must be from {_RATES[0]} to {_RATES[1]}, not {rate}.")
    if seed < 0:
        raise MotionError(f"The seed must not be negative, but is {seed}.")


@dataclass(frozen=True)
class _Performance:
    actor: Actor
    emotion: str
    style: Style
    rate: float
    rng: np.random.Generator

    def text(self, pose: Pose) -> str:
        root = skeleton(self.actor.build)
        return bvh_text(root, *solve(pose, self.actor.build, root, self.rate), self.rate)

    def walk(self, angles: Sequence[float], straight: tuple[float, float], pause: float) -> Take:
        route = plan(self.actor, self.style, self.rng, angles, straight, pause)
        pose = walk(self.actor, self.style, route, self.rate, self.rng)
        return Take(self.text(pose), route.turns, route.heel_strikes(0), route.heel_strikes(1))

    def act(self, action: str, script: Sequence[gestures.Gesture], rests: Sequence[float]) -> Take:
        """A gesture between each two rests, in the stance of `action`."""
        longest = sum(rests) + gestures.LONGEST * (len(rests) - 1)
        times = np.arange(round(longest * self.rate)) / self.rate
        pose = stand(self.actor, self.style, times, self.rng)
        gestures.take_stance(pose, self.actor, self.style, action, self.rng)
        trials, clock = [], rests[0]
        for gesture, rest in zip(script, rests[1:], strict=True):
            window = pose.window(clock, clock + gestures.LONGEST + rest)
            end = clock + gesture(window, self.actor, self.style, self.rng)
            trials.append((clock, end))
            clock = end + rest
        return Take(self.text(pose.window(0, max(clock, _SHORTEST))), trials=tuple(trials))


def _cast(action: str, emotion: str, actor: int, take: int, seed: int, rate: float) -> _Performance:
    check([action], [emotion], rate, seed)
    person = draw_actor(np.random.default_rng([seed, actor]))
    rng = np.random.default_rng(
        [seed, actor, take, EMOTIONS.index(emotion), ACTIONS.index(action), 1]
    )
    return _Performance(person, emotion, person.style(emotion, rng), rate, rng)


def clip(
    action: str,
    emotion: str = "neutral",
    *,
    actor: int = 1,
    take: int = 1,
    seed: int = 0,
    rate: float = 60,
) -> Take:
    """One action, of about three to six seconds. `seed` and `actor` together fix the person."""
    performance = _cast(action, emotion, actor, take, seed, rate)
    rng = performance.rng
    if action == "walk":
        return performance.walk([], (3.8, 4.8), 0)
    if action == "turn":
        return performance.walk([rng.choice([-1, 1]) * rng.uniform(165, 185)], (1.1, 1.4), 0)
    after = 1.0 if action == "sit down" else 0.35
    return performance.act(action, [_ONCE[action]], [rng.uniform(0.25, 0.45), after])


def long_walk(
    turns: Sequence[float] = (),
    emotion: str = "neutral",
    *,
    straight: tuple[float, float] = (2.0, 4.0),
    pause: float = 0,
    actor: int = 1,
    take: int = 1,
    seed: int = 0,
    rate: float = 60,
) -> Take:
    """A walk with these turns, in degrees to the left, between straight stretches.

    Each stretch lasts a number of seconds in the range `straight`. With a `pause`, the actor stands
    for about so many seconds before setting off and after coming to a halt.
    """
    return _cast("walk", emotion, actor, take, seed, rate).walk(turns, straight, pause)


def repeated_trials(
    action: str,
    emotion: str = "neutral",
    *,
    count: int = 4,
    rest: tuple[float, float] = (0.8, 2.0),
    actor: int = 1,
    take: int = 1,
    seed: int = 0,
    rate: float = 60,
) -> Take:
    """An action done `count` times, with rests of a number of seconds in the range `rest`.

    A trial of sitting down includes standing up again.
    """
    performance = _cast(action, emotion, actor, take, seed, rate)
    if action not in _REPEATED:
        raise MotionError(f"Only {', '.join(_REPEATED)} are done on the spot, not {action!r}.")
    rests = performance.rng.uniform(*rest, count + 1).tolist()
    return performance.act(action, [_REPEATED[action]] * count, rests)


def continuous(
    actions: Sequence[str],
    emotion: str = "neutral",
    *,
    rest: tuple[float, float] = (0.8, 2.0),
    actor: int = 1,
    take: int = 1,
    seed: int = 0,
    rate: float = 60,
) -> Take:
    """Different actions on the spot, one after another. `trials` has the times of each."""
    if not actions or set(actions) - set(_REPEATED):
        raise MotionError(f"A continuous take is made of {', '.join(_REPEATED)}.")
    performance = _cast(actions[0], emotion, actor, take, seed, rate)
    rests = performance.rng.uniform(*rest, len(actions) + 1).tolist()
    return performance.act(actions[0], [_REPEATED[action] for action in actions], rests)
