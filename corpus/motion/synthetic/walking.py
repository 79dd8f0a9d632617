"""Walking and turning: a path, footprints along it, and a body that is carried over them.

Progress is counted in steps. The left heel strikes at even counts and the right at odd ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.motion.rotations import Array
from corpus.motion.synthetic.body import ABDUCT, ELBOW, FLEX, PITCH, ROLL, WRIST, YAW, Pose, X, Y, Z
from corpus.motion.synthetic.curves import ramp, through, wander
from corpus.motion.synthetic.skeleton import SIDES
from corpus.motion.synthetic.standing import stand
from corpus.motion.synthetic.style import Actor, Style

_SIDE = SIDES[:, None]
_GRID = 64  # samples of the path in a step
_MARGIN = 4  # steps planned before and after the take
_LEAD = 0.45  # how far ahead of the pelvis a foot lands, in steps
_TOE_OFF = 0.6  # as a share of the gait cycle, like the keys below
_KNEE = ((0, 6), (0.13, 17), (0.34, 6), (0.5, 8), (1, 6))


@dataclass(frozen=True)
class Turn:
    degrees: float  # positive to the left
    start: float  # seconds
    end: float


@dataclass(frozen=True, eq=False)
class Route:
    """The plan of a walk, sampled at `counts` steps."""

    counts: Array
    times: Array
    heading: Array
    floor: Array  # x and z
    pace: Array  # step length, as a share of that of a neutral walk
    duration: float
    turns: tuple[Turn, ...]

    def at(self, values: Array, counts: Array) -> Array:
        return np.interp(counts, self.counts, values)

    def point(self, counts: Array, aside: Array) -> tuple[Array, Array]:
        """x and z of the place that is `aside` metres to the left of the path."""
        heading = np.radians(self.at(self.heading, counts))
        x, z = (self.at(values, counts) for values in self.floor)
        return x + aside * np.cos(heading), z - aside * np.sin(heading)

    def heel_strikes(self, side: int) -> tuple[float, ...]:
        counts = np.arange(side, self.counts[-1], 2)
        times = self.at(self.times, counts)
        stepping = self.at(self.pace, counts - 0.5) > 0.05
        return tuple(times[stepping & (times >= 0) & (times < self.duration)].tolist())


def plan(
    actor: Actor,
    style: Style,
    rng: np.random.Generator,
    angles: Sequence[float],
    straight: tuple[float, float],
    pause: float = 0,
) -> Route:
    """Straight stretches of a number of seconds in the range `straight`, with turns between.

    With a `pause`, the actor stands for about so many seconds before and after.
    """
    step_time = 0.55 * np.sqrt(actor.build.leg / 0.83) / style.tempo**0.7
    first = rng.uniform(0, 2)
    setting_off = count = first + pause / step_time
    starting = 2.0 if pause else 0.0
    count += starting + rng.uniform(*straight) / step_time
    bends = []
    for angle in angles:
        steps = (1.3 + abs(angle) / 75) * rng.uniform(0.9, 1.25)
        bends.append((angle, count, steps))
        count += steps + rng.uniform(*straight) / step_time
    halting = count + starting
    last = halting + pause / step_time

    counts = np.arange(-_MARGIN * _GRID, (last + _MARGIN) * _GRID) / _GRID
    drift, long, late = wander(counts, rng, 0.05)[0], *wander(counts, rng, 0.2, 2)
    pace = style.stride * (1 + (0.012 + 0.04 * style.unrest) * long)
    moving: Array = np.ones_like(counts)
    if pause:
        moving = through(counts, [(setting_off, 0), (setting_off + 2, 1), (count, 1), (halting, 0)])
    turning = np.gradient(2 * drift) * moving
    for angle, start, steps in bends:
        near = slice(*np.searchsorted(counts, [start - 2, start + steps + 2]))
        share = (counts[near] - start) / steps
        turning[near] += angle * np.gradient(ramp(share))
        braking = ramp(1 - np.abs(share - 0.5) * steps / (steps / 2 + 1.2))
        pace[near] *= 1 - min(abs(angle) / 270, 0.7) * braking
    pace *= moving
    heading = np.cumsum(turning)
    heading -= np.interp(first, counts, heading)
    forward = np.array([np.sin(np.radians(heading)), np.cos(np.radians(heading))])
    floor = np.cumsum(forward * pace, axis=1) * 0.8 * actor.build.leg / _GRID
    floor -= floor[:, [np.searchsorted(counts, first)]]
    times = np.cumsum(step_time * (1 + (0.012 + 0.05 * style.unrest) * late)) / _GRID
    times -= np.interp(first, counts, times)
    turns = tuple(
        Turn(angle, *np.interp([start, start + steps], counts, times).tolist())
        for angle, start, steps in bends
    )
    return Route(counts, times, heading, floor, pace, float(np.interp(last, counts, times)), turns)


def walk(actor: Actor, style: Style, route: Route, rate: float, rng: np.random.Generator) -> Pose:
    times = np.arange(round(route.duration * rate)) / rate
    pose = stand(actor, style, times, rng)
    counts = np.interp(times, route.times, route.counts)
    pose.heading = route.at(route.heading, counts)
    _step(pose, actor, style, route, counts)
    _carry(pose, actor, style, route, counts)
    return pose


def _step(pose: Pose, actor: Actor, style: Style, route: Route, counts: Array) -> None:
    """Each foot keeps to its own lane beside the path, so that legs never cross in a turn."""
    foot = np.arange(2)[:, None]
    strides, cycle = np.divmod((counts - foot) / 2, 1)
    landed = 2 * strides + foot + _LEAD
    swing = np.maximum(cycle - _TOE_OFF, 0) / (1 - _TOE_OFF)
    along = landed + 2 * ramp(swing)
    arc = np.sin(np.pi * swing) ** 2

    pace = route.at(route.pace, counts)
    moving = ramp(pace / 0.45)
    stepping = ramp(route.at(route.pace, landed + 1) / 0.25)
    lane = actor.build.hip * style.width * (1.15 - 0.35 * ramp(route.at(route.pace, along) / 0.8))
    swerve = route.at(route.heading, along + 1) - route.at(route.heading, along - 1)
    lane += 0.014 * arc * stepping + 0.04 * ramp(np.abs(swerve) / 110)
    pose.feet[:, X], pose.feet[:, Z] = route.point(along, _SIDE * lane)
    pose.feet[:, Y] = (0.009 + 0.016 * style.power) * arc * (1.5 - swing) * stepping
    pose.foot_yaw += route.at(route.heading, along)

    rise = np.clip((cycle - 0.26) / 0.4, 0, 1)
    push = 70 * ramp(rise**2) * (1 - ramp((cycle - 0.66) / 0.3))
    strike = 21 * (ramp((cycle - 0.78) / 0.2) + 1 - ramp(cycle / 0.15))
    pose.heel_lift += push * pace * moving
    pose.toe_lift += strike * pace**1.3 * (0.85 + 0.35 * style.power)
    pose.tiptoe += pose.heel_lift * ramp((cycle - 0.5) / 0.24)
    pose.knees += (through(cycle, _KNEE) - 6) * style.bounce * np.minimum(pace, 1)


def _carry(pose: Pose, actor: Actor, style: Style, route: Route, counts: Array) -> None:
    """The trunk, the head and the arms above the legs."""

    def wave(lag: float, per_cycle: int = 1) -> Array:
        """Highest `lag` steps after the left heel strikes."""
        return np.cos(np.pi * per_cycle * (counts - lag))

    def ahead(steps: float) -> Array:
        return route.at(route.heading, counts + steps) - pose.heading

    pace = route.at(route.pace, counts)
    moving = ramp(pace / 0.45)
    vigour = pace / style.stride
    swerve = (ahead(0.5) - ahead(-0.5)) * pace * style.tempo

    shift = 0.026 * style.width / style.tempo * wave(0.62) * moving
    surge = 0.018 * wave(0.22, 2) * moving
    back = pose.place[Z] - 0.015 * moving
    x, z = route.point(counts + surge, pose.place[X] * (1 - 0.7 * moving) + shift + 0.0006 * swerve)
    pose.place[X] = x + back * np.sin(np.radians(pose.heading))
    pose.place[Z] = z + back * np.cos(np.radians(pose.heading))

    pose.place[Y] -= 0.016 * style.bounce**0.6 * pace**2 * wave(0.07, 2)

    pose.pelvis[YAW] -= 5 * pace * wave(0.03)
    pose.pelvis[ROLL] += (2 + 0.8 * style.sway) * np.minimum(pace, 1) * wave(0.35)
    pose.pelvis[PITCH] += moving * (1.5 + 0.7 * wave(0.7, 2))
    # The head leads a turn and the shoulders follow it, ahead of the hips (Fourati A.5).
    pose.chest[YAW] += (1.5 + 2.8 * style.swing) * vigour * wave(0.05) + ahead(0.1)
    pose.chest[ROLL] -= 1.3 * style.sway * moving * wave(0.45) + 0.08 * swerve
    pose.chest[PITCH] += moving * (1 + (0.4 + 1.2 * style.power) * wave(0.25, 2))
    pose.head[YAW] += ahead(0.2 + 0.25 * min(style.tempo, 1) ** 3) + 0.8 * vigour * wave(0.1)
    pose.head[ROLL] -= 0.9 * style.sway * moving * wave(0.6)
    pose.head[PITCH] += 1.1 * style.bounce * moving * wave(0.4, 2)

    size = style.swing * actor.arm_swings[:, None] * vigour * (1 - 0.5 * style.guard)
    forward = -_SIDE * wave(0.03)
    pose.arms[:, FLEX] += size * (14 * forward - 3)
    pose.arms[:, ELBOW] += size * (7 - 10 * _SIDE * wave(0.14))
    pose.arms[:, ABDUCT] += moving * 1.5 + size * (1 - 1.2 * forward)
    pose.arms[:, WRIST] += 3 * size * _SIDE * wave(0.35)
    pose.hunch += 2.2 * size * forward
