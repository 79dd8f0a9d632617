"""Someone who stands, breathes and looks about: the pose to which every action is added."""

import numpy as np

from corpus.motion.rotations import Array
from corpus.motion.synthetic.body import PITCH, ROLL, YAW, Pose, X, Z
from corpus.motion.synthetic.curves import through, wander
from corpus.motion.synthetic.skeleton import SIDES
from corpus.motion.synthetic.style import Actor, Style


def resting_arm(style: Style) -> Array:
    hanging = np.array([-0.22 * style.elbow, style.openness, 10, style.elbow, 15, 6])
    guarded = np.array([-4, 10, 16, 104, 15, 8])
    arm: Array = hanging + style.guard * (guarded - hanging)
    return arm


def _glances(times: Array, style: Style, rng: np.random.Generator) -> Array:
    """The head's yaw: it turns, dwells, and turns to the other side."""
    keys: list[tuple[float, float]] = []
    time, side = -rng.uniform(0, 1), rng.choice(SIDES)
    while not keys or keys[-1][0] < times[-1]:
        angle = side * style.glance * rng.uniform(0.1, 1.1)
        dwell = rng.uniform(0.5, 1.6) * (1.2 - style.unrest) + 0.1
        keys += [(time, angle), (time + dwell, angle)]
        time += dwell + rng.uniform(0.8, 1.2) * (1.1 - 0.65 * style.unrest)
        side = -side
    return through(times, keys)


def stand(actor: Actor, style: Style, times: Array, rng: np.random.Generator) -> Pose:
    def steady(*values: float | Array) -> Array:
        return np.array(values, dtype=np.float64)[..., None].repeat(len(times), axis=-1)

    half_width = 1.15 * actor.build.hip * style.width
    pose = Pose(
        times=times,
        place=steady(0, 0, 0.035 - 0.002 * style.lean - 0.0008 * style.slump),
        heading=np.zeros_like(times),
        pelvis=steady(0, style.lean - 0.25 * style.slump, 0),
        chest=steady(0, style.lean + style.slump, 0),
        head=steady(0, style.bow, rng.normal(0, 2)),
        shrug=steady(style.shrug, style.shrug),
        hunch=steady(0.7 * style.slump, 0.7 * style.slump),
        arms=steady(resting_arm(style), resting_arm(style)),
        on_thigh=steady(0, 0),
        feet=steady(*np.outer(SIDES, [half_width, 0, 0])),
        foot_yaw=steady(*SIDES * actor.toe_out),
        toe_lift=steady(0, 0),
        heel_lift=steady(0, 0),
        tiptoe=steady(0, 0),
        knees=steady(5, 5) + 0.25 * max(style.lean + 0.5 * style.slump, 0),
    )
    slow, quick = wander(times, rng, 0.22, 9), style.unrest * wander(times, rng, 0.9, 6)
    breath = np.sin(2 * np.pi * (0.22 + 0.25 * style.unrest) * times + rng.uniform(0, 2 * np.pi))
    weight = (0.5 + 0.7 * style.unrest) * slow[0]
    pose.place[X] += 0.01 * weight
    pose.place[Z] += 0.004 * slow[1]
    pose.pelvis[ROLL] += 0.9 * weight
    pose.chest[ROLL] += 0.7 * weight
    pose.chest[PITCH] += 0.6 * breath + 0.6 * slow[2] + 0.5 * quick[0]
    pose.shrug += 0.6 * quick[1] - 0.6 * breath
    glance = _glances(times, style, rng)
    pose.head += 1.3 * slow[3:6] + 0.7 * quick[1:4]
    pose.head[YAW] += glance
    pose.chest[YAW] += 0.22 * glance
    pose.pelvis[YAW] += 0.06 * glance + 0.7 * slow[6]
    fidget = 0.8 * slow[7:9] + (0.6 + 3.5 * style.guard) * quick[4:6]
    pose.arms += fidget[:, None] * np.array([0.5, 0.1, 0.4, 1.5, 2, 1.5])[:, None]
    return pose
