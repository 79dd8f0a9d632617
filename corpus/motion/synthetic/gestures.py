"""Actions done on the spot. Each adds one trial to a standing pose and says when it ends.

A trial starts at time zero of the pose that it is given. Arm poses list flexion, abduction, twist,
elbow, pronation and wrist.
"""

from collections.abc import Callable

import numpy as np

from corpus.motion.rotations import Array
from corpus.motion.synthetic.body import ABDUCT, ELBOW, FLEX, PITCH, ROLL, WRIST, YAW, Pose, X, Z
from corpus.motion.synthetic.curves import Move, ease, track
from corpus.motion.synthetic.skeleton import SIDES
from corpus.motion.synthetic.standing import resting_arm
from corpus.motion.synthetic.style import Actor, Style

Gesture = Callable[[Pose, Actor, Style, np.random.Generator], float]

LONGEST = 10.0  # seconds that no trial exceeds


def _beats(style: Style, rng: np.random.Generator, *seconds: float) -> list[float]:
    """Durations at this take's tempo, each a little off."""
    off = rng.uniform(-1, 1, len(seconds)) * (0.07 + 0.12 * style.unrest)
    return [float(usual) for usual in np.array(seconds) * (1 + off) / style.tempo**0.7]


def _move_arm(pose: Pose, actor: Actor, style: Style, *moves: Move) -> None:
    """Take the preferred arm through poses. The shoulder girdle rides along."""
    rest = resting_arm(style)
    away = ((start, duration, (np.asarray(to) - rest)[:, None]) for start, duration, to in moves)
    change = track(pose.times, *away)
    pose.arms[actor.hand] += change
    pose.shrug[actor.hand] += 0.0011 * change[FLEX] ** 2 + 0.08 * change[ABDUCT]
    pose.hunch[actor.hand] += 0.1 * change[FLEX] - 0.25 * change[ABDUCT]


def _attend(pose: Pose, style: Style, end: float, pitch: Array | float) -> Array:
    """Look at the task until `end`. Gives how far the actor is engaged in it, from 0 to 1."""
    engaged = track(pose.times, (0, 0.6, 1), (end - 0.7, 0.7, 0))
    pose.head[YAW] *= 1 - (0.7 - 0.5 * style.unrest) * engaged
    pose.head[PITCH] += engaged * (pitch - 0.2 * style.bow)
    return engaged


def knock(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator) -> float:
    rise, beat, wait, fall = _beats(style, rng, 0.85, 0.3, 0.25, 1.0)
    force, side = style.power, SIDES[actor.hand]
    # Whoever hammers raises the fist high and strikes with its side; a tap is made from the wrist.
    height = 26 + 38 * force + 25 * (style.stride - 1) + rng.normal(0, 4)
    door = np.array([height, 7 + style.openness, 0, 132 - 0.85 * height, 75 - 55 * force, 8])
    drawn = door + np.array([-1, 2, -2, 7, 0, -24]) + force**1.5 * np.array([-8, 9, -9, 30, 0, 10])
    beat *= 0.85 + 0.45 * force
    moves: list[Move] = [(0, rise, drawn)]
    jolt = np.zeros_like(pose.times)
    time = 0.92 * rise
    for _ in range(round(2.2 + 1.6 * force + 2.4 * style.unrest + rng.uniform(-0.4, 0.8))):
        length = beat * (1 + 0.14 * style.unrest * rng.uniform(-1, 1))
        recoil = door + (drawn - door) * rng.uniform(0.8, 1.1)
        moves += [(time, 0.5 * length, door), (time + 0.42 * length, 0.64 * length, recoil)]
        jolt += track(pose.times, (time, 0.6 * length, 1), (time + 0.4 * length, 0.8 * length, 0))
        time += length
    end = time + wait + fall
    _move_arm(pose, actor, style, *moves, (time + wait, fall, resting_arm(style)))
    # The elbow bends before the arm rises and straightens after it has dropped.
    pose.arms[actor.hand, ELBOW] += (1 - style.guard) * track(
        pose.times, (0, 0.55 * rise, 16), (0.4 * rise, 0.6 * rise, 0),
        (time + wait, 0.55 * fall, 14), (end - 0.6 * fall, 0.6 * fall, 0),
    )  # fmt: skip
    _attend(pose, style, end, 0)
    near = track(pose.times, (0, 1.1 * rise, 1), (time + wait, fall, 0))
    pose.place[Z] += (0.012 - 0.01 * force) * near
    pose.place[X] -= 0.015 * side * near
    pose.pelvis[PITCH] += (1 + 3 * force) * near
    pose.pelvis[YAW] -= 3 * side * near
    pose.chest[PITCH] += (1 + 3 * force) * near + 3.5 * force**2 * jolt
    pose.chest[YAW] -= side * (6 * near + 5 * force**2 * jolt)
    pose.chest[ROLL] += 2.5 * side * near
    pose.head[PITCH] += 4 * force**2 * jolt
    return end


def lift(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator) -> float:
    """Take something from a low table with one hand, look at it and put it back."""
    reach, grasp, up, hold, down, back = _beats(style, rng, 0.85, 0.1, 0.78, 0.25, 0.78, 0.8)
    snatch = 1.15 - 0.45 * style.power
    up, down, side = up * snatch, down * snatch, SIDES[actor.hand]
    lifts = reach + grasp
    lowers = lifts + up + hold
    leaves = lowers + down + grasp
    table = np.array([33 + rng.normal(0, 3), 5, 6, 24, 15, -10])
    # The proud and the glad hold it up high; the downcast barely raise it.
    height = np.clip(46 - 0.9 * style.slump + 40 * (style.stride - 1) + rng.normal(0, 5), 22, 80)
    held = np.array([height, style.openness + 5, 0, 74, 0, -6])
    _move_arm(
        pose, actor, style,
        (0, reach, table), (lifts, up, held), (lowers, down, table),
        (leaves, back, resting_arm(style)),
    )  # fmt: skip
    pose.arms[actor.hand, ELBOW] += (1 - style.guard) * track(
        pose.times, (0, 0.55 * reach, 28), (0.35 * reach, 0.65 * reach, 0),
        (leaves, 0.55 * back, 20), (leaves + 0.35 * back, 0.65 * back, 0),
    )  # fmt: skip
    bent = rng.uniform(0.8, 1.2) * track(
        pose.times, (0, reach, 1), (lifts, up, 0.08), (lowers, down, 1), (leaves, back, 0)
    )
    pose.pelvis[PITCH] += 17 * bent
    pose.chest[PITCH] += (33 - 0.4 * style.slump) * bent
    pose.pelvis[YAW] -= 3 * side * bent
    pose.chest[YAW] -= 11 * side * bent
    pose.place[Z] -= 0.055 * bent
    pose.knees += 13 * bent
    pose.arms[1 - actor.hand, FLEX] -= 5 * bent
    pose.arms[1 - actor.hand, ABDUCT] += 3 * bent
    _attend(pose, style, leaves + back, 14 - 0.3 * height + 24 * bent)
    return leaves + back


def throw(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator) -> float:
    """Overarm, with the weight going from the back foot to the front."""
    wind, aim, cast, follow, back = _beats(style, rng, 0.95, 0.12, 0.4, 0.45, 1.0)
    force, side = style.power, SIDES[actor.hand]
    cast *= 1.15 - 0.4 * force
    size = min(max(0.25 + 0.6 * force + 0.6 * (style.stride - 0.9), 0.1), 1.0)
    casts = wind + aim
    rests = casts + cast + follow
    cocked = np.array([48, 18, 4, 122, 55, -25]) + size * np.array([72, 46, -8, -18, 0, -12])
    released = np.array([60, 12, 8, 42, 75, 15]) + size * np.array([52, 14, 0, -16, 0, 0])
    spent = np.array([38, 5 - 7 * size, 22, 22, 65, 22])
    _move_arm(
        pose, actor, style,
        (0, wind, cocked), (casts, cast, released),
        (casts + 0.55 * cast, follow + 0.2 * cast, spent),
        (rests - 0.1, back + 0.1, resting_arm(style)),
    )  # fmt: skip
    pose.arms[actor.hand, ELBOW] += (1 - style.guard) * track(
        pose.times, (0, 0.55 * wind, 28), (0.4 * wind, 0.6 * wind, 0)
    )
    pose.arms[actor.hand, WRIST] += track(
        pose.times, (casts, 0.5 * cast, -20), (casts + 0.45 * cast, 0.6 * cast, 0)
    )

    def drive(lead: float, wound: float, thrown: float) -> Array:
        """The hips go first, then the shoulders, then the arm."""
        moves = (0, wind, wound), (casts - lead, 1.5 * cast, thrown), (rests - 0.1, back + 0.1, 0)
        return track(pose.times, *moves) * size

    pose.place[Z] += drive(0.2, -0.06, 0.085)
    pose.place[X] += side * drive(0.2, 0.025, -0.035)
    pose.pelvis[YAW] += side * drive(0.18, 16, -13)
    pose.pelvis[PITCH] += drive(0.1, -3, 10)
    pose.chest[YAW] += side * drive(0.1, 40, -26)
    pose.chest[PITCH] += drive(0.04, -11, 21)
    pose.chest[ROLL] += side * drive(0.04, 3, 7)
    pose.knees += drive(0.15, 8, 14)
    pose.heel_lift[actor.hand] += drive(0.08, 0, 26)
    other = pose.arms[1 - actor.hand]
    other[FLEX] += drive(0.12, 42, -14)
    other[ELBOW] += (1 - style.guard) * drive(0.12, 22, 38)
    other[ABDUCT] += drive(0.12, 6, 9)
    _attend(pose, style, rests + back, drive(0.04, -3, 6))
    return rests + back


def _lower(pose: Pose, actor: Actor, style: Style, progress: Array, resting: Array) -> None:
    """From standing to seated as `progress` goes from 0 to 1."""
    build = actor.build
    down = ease(progress / 0.72)
    # The trunk tips forward so that the weight stays over the feet until the seat takes it.
    tipped = ease(progress / 0.5) - ease((progress - 0.48) / 0.52)
    seated = ease((progress - 0.45) / 0.55)
    # Bending the knees, rather than dropping the pelvis, starts the descent without a snap.
    pose.knees += (97 - pose.knees) * down
    pose.place[Z] += (-0.8 * build.thigh - pose.place[Z]) * ease(progress / 0.76)
    pose.place[X] *= 1 - 0.8 * down
    pose.pelvis[ROLL] *= 1 - down
    pose.pelvis[PITCH] += 27 * tipped + (0.5 * style.lean - 7) * seated
    pose.chest[PITCH] += (40 - 0.45 * style.slump) * tipped + (2 + 0.5 * style.slump) * seated
    pose.head[PITCH] += (20 - 0.25 * style.bow) * tipped + 0.15 * style.bow * seated
    pose.arms[:, FLEX] += 16 * tipped + 6 * seated
    pose.arms[:, ABDUCT] += 4 * down
    pose.arms[:, ELBOW] += (1 - style.guard) * 35 * down
    pose.on_thigh += resting * (1 - ease(np.array(style.guard) / 0.6 - 0.4))


def _sit(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator, rise: bool) -> float:
    descent, stay, ascent = _beats(style, rng, 2.1 - 0.4 * style.power, 1.3, 1.8)
    progress = np.clip(pose.times / descent, 0, 1)
    if rise:
        progress -= np.clip((pose.times - descent - stay) / ascent, 0, 1)
    late = rng.uniform(0.1, 0.3, (2, 1))
    _lower(pose, actor, style, progress, ease((progress - late) / 0.65))
    thud = track(pose.times, (0.58 * descent, 0.22, 1), (0.58 * descent + 0.18, 0.4, 0))
    weight = max(style.power, style.slump / 30) ** 2
    pose.head[PITCH] += 5 * weight * thud
    pose.shrug -= 3 * weight * thud
    return descent + stay + ascent if rise else descent


def sit_down(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator) -> float:
    return _sit(pose, actor, style, rng, rise=False)


def sit_and_rise(pose: Pose, actor: Actor, style: Style, rng: np.random.Generator) -> float:
    return _sit(pose, actor, style, rng, rise=True)


def take_stance(
    pose: Pose, actor: Actor, style: Style, action: str, rng: np.random.Generator
) -> None:
    """Place the feet for an action: a thrower has the other foot in front."""
    # An open stance turns the feet out, and with them the knees of someone who sits.
    pose.feet[:, X] *= style.width**0.5
    pose.foot_yaw += 22 * (style.width - 1) * SIDES[:, None]
    apart = rng.uniform(0.09, 0.14) if action == "throw" else rng.uniform(-0.01, 0.025)
    pose.feet[actor.hand, Z] -= apart
    pose.feet[1 - actor.hand, Z] += apart
    pose.foot_yaw[actor.hand] += 110 * apart * SIDES[actor.hand]
