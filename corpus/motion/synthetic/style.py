"""How an emotion and a person shape a movement."""

from dataclasses import dataclass, fields

import numpy as np

from corpus.motion.rotations import Array
from corpus.motion.synthetic.skeleton import Build

EMOTIONS = ("anger", "anxiety", "joy", "neutral", "panic fear", "pride", "sadness", "shame")


@dataclass(frozen=True)
class Style:
    """The cues of one take. Angles are degrees; a factor is one in an average neutral take."""

    tempo: float  # factor on how quickly everything is done
    stride: float  # factor on the length of steps and the size of gestures
    power: float  # from 0, limp, to 1, violent
    lean: float  # of the whole trunk, forward
    slump: float  # rounding of the upper back
    bow: float  # of the head, downward
    shrug: float  # of the collarbones, upward
    openness: float  # of the arms, away from the body
    elbow: float  # flexion
    guard: float  # from 0, arms hanging, to 1, hands held before the belly
    swing: float  # factor on the swing of arms and shoulders
    bounce: float  # factor on the give in the knees at each step
    width: float  # factor on the distance between the feet
    sway: float  # factor on the roll of the trunk
    glance: float  # how far the head turns to look about
    unrest: float  # from 0, even and fluid, to 1, irregular and jerky


# Signs and order follow Fourati 8.5 and 11.1; the sizes are ours. After the emotions come the
# standard deviation between people, and the least and the most that a take may have.
# fmt: off
_CUES = {
    #            anger  anxi.  joy    neut.  panic  pride  sad.   shame   s.d.   least  most
    "tempo":    (1.30,  1.12,  1.20,  1.00,  1.42,  0.94,  0.68,  0.79,   0.085, 0.58,  1.55),
    "stride":   (1.12,  0.84,  1.08,  1.00,  0.92,  1.07,  0.68,  0.72,   0.060, 0.55,  1.18),
    "power":    (0.95,  0.35,  0.60,  0.35,  0.70,  0.50,  0.08,  0.12,   0.100, 0.00,  1.00),
    "lean":     (7.0,   4.0,   0.0,   2.0,   8.0,   -2.0,  5.0,   5.0,    2.0,   -4.0,  13.0),
    "slump":    (7.0,   9.0,   -3.0,  2.0,   9.0,   -8.0,  21.0,  17.0,   4.0,   -11.0, 28.0),
    "bow":      (9.0,   10.0,  -7.0,  2.0,   3.0,   -12.0, 38.0,  36.0,   6.0,   -18.0, 50.0),
    "shrug":    (5.0,   8.0,   2.0,  0.0,    12.0,  0.0,   -6.0,  3.0,    3.0,   -9.0,  17.0),
    "openness": (15.0,  7.0,   15.0,  8.0,   10.0,  14.0,  6.0,   5.0,    2.2,   6.0,   22.0),
    "elbow":    (40.0,  26.0,  29.0,  16.0,  40.0,  22.0,  11.0,  15.0,   5.5,   8.0,   55.0),
    "guard":    (-0.1,  0.75,  -0.1,  -0.1,  0.85,  -0.1,  -0.1,  0.30,   0.150, 0.00,  1.00),
    "swing":    (1.55,  0.60,  1.75,  1.00,  0.75,  1.30,  0.35,  0.30,   0.230, 0.12,  2.10),
    "bounce":   (1.20,  0.90,  1.55,  1.00,  1.15,  1.05,  0.80,  0.75,   0.170, 0.50,  1.80),
    "width":    (1.30,  0.95,  1.10,  1.00,  1.10,  1.18,  0.98,  0.82,   0.120, 0.80,  1.55),
    "sway":     (1.20,  0.80,  1.90,  1.00,  0.90,  1.70,  1.25,  0.80,   0.300, 0.40,  2.60),
    "glance":   (4.0,   24.0,  14.0,  4.0,   42.0,  20.0,  3.0,   11.0,   5.0,   1.0,   55.0),
    "unrest":   (0.50,  0.70,  0.40,  0.12,  0.95,  0.15,  0.15,  0.30,   0.110, 0.05,  1.00),
}
# fmt: on
_TABLE = np.array([_CUES[field.name] for field in fields(Style)]).T
_MEANS, (_SPREAD, _LEAST, _MOST) = _TABLE[: len(EMOTIONS)], _TABLE[len(EMOTIONS) :]
_NEUTRAL = _MEANS[EMOTIONS.index("neutral")]

# What each portrayal shades into: emotions with like cues (Fourati 8.5).
_KIN = {
    "anger": "panic fear",
    "anxiety": "panic fear",
    "joy": "pride",
    "neutral": "pride",
    "panic fear": "anxiety",
    "pride": "neutral",
    "sadness": "shame",
    "shame": "sadness",
}


@dataclass(frozen=True, eq=False)
class Actor:
    build: Build
    hand: int  # the preferred one, as an index into `SIDES`
    toe_out: float  # degrees
    arm_swings: Array  # a factor for each side: nobody is quite symmetric
    portrayals: Array  # (emotions, cues): this person's own way with each emotion

    def style(self, emotion: str, rng: np.random.Generator) -> Style:
        """The cues of one take, which is never quite like another."""
        own, kin, calm = (
            self.portrayals[EMOTIONS.index(name)] for name in (emotion, _KIN[emotion], "neutral")
        )
        usual = own + rng.uniform(0, 0.4) * (kin - own)
        cues = calm + rng.uniform(0.8, 1.2) * (usual - calm) + rng.normal(0, 0.65 * _SPREAD)
        return Style(*np.clip(cues, _LEAST, _MOST).tolist())


def draw_actor(rng: np.random.Generator) -> Actor:
    habit = rng.normal(0, _SPREAD)
    vividness = rng.uniform(0.85, 1.2) * rng.uniform(0.8, 1.2, (len(EMOTIONS), 1))
    reading = rng.normal(0, 0.8 * _SPREAD, _MEANS.shape)
    return Actor(
        build=Build.draw(rng),
        hand=int(rng.random() < 0.9),
        toe_out=rng.uniform(3, 11),
        arm_swings=1 + rng.uniform(-0.2, 0.2) * np.array([1, -1]),
        portrayals=_NEUTRAL + habit + vividness * (_MEANS - _NEUTRAL) + reading,
    )
