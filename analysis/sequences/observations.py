"""What the action models see of a motion (Bernhardt 4.2.2), in leg lengths and seconds."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from corpus.motion.model import JOINT_NAMES, Joint, Motion
from corpus.motion.segmentation.track import Array, Track, standardise

Floats = NDArray[np.float64]

RATE = 15.0  # observations a second
_LASTING, _TURNING = 0.25, 0.45  # seconds of smoothing, which a wave's beat and a stride need
_STILL, _SWAY = 0.03, 0.25  # leg lengths a second
_BLOCK, _MARGIN = 1800, 3  # observations made at once, and seconds beside them for the smoothing
_AXES = ("outward", "up", "forward")
_ARM = (
    *(f"{joint} {axis}" for joint in ("wrist", "elbow") for axis in _AXES),
    *("wrist rising", "wrist speed", "wrist activity", "wrist swing"),
    *("hand speed", "hand activity", "raised"),
)
_LEG = (
    *(f"ankle {axis}" for axis in _AXES),
    "knee up",
    "ankle speed",
    "ankle activity",
    "knee bend",
)
_SIDES = ("left", "right")
_UPPER = (*(f"{side} {name}" for side in _SIDES for name in _ARM), "twist", "lean", "higher wrist")
_LOWER = (
    *(f"{side} {name}" for side in _SIDES for name in _LEG),
    *("travel", "rising", "bounce", "turning", "curving", "cadence", "crouch", "spring"),
    *("retreating", "sidling"),
)
NAMES = (*_UPPER, *_LOWER)
REGIONS = {"upper": np.arange(len(_UPPER)), "lower": np.arange(len(_UPPER), len(NAMES))}


def _across(name: str, between: str) -> str:
    opposite = {"left": "right", "right": "left"}
    return between.join(opposite.get(word, word) for word in name.split(between))


_SWAPPED = [NAMES.index(_across(name, " ")) for name in NAMES]
_SIDED = ("twist", "higher wrist", "turning", "curving", "sidling")
_SIGNS = np.where(np.isin(NAMES, _SIDED), -1.0, 1.0)


def observe(motion: Motion) -> Floats:
    """(frames at `RATE`, variables). Where the actor stands and faces makes no difference."""
    times = (np.arange(max(round(motion.duration * RATE), 1)) + 0.5) / RATE
    blocks = []
    for own in np.split(times, range(_BLOCK, len(times), _BLOCK)):
        start, stop = (
            max(int(at * motion.rate), 0) for at in (own[0] - _MARGIN, own[-1] + _MARGIN)
        )
        blocks.append(_block(motion.cut(start, stop), own - start / motion.rate))
    return np.concatenate(blocks)


def _block(motion: Motion, times: Floats) -> Floats:
    track = standardise(motion)
    found: dict[str, Array] = {}
    for side in _SIDES:
        found |= {f"{side} {name}": values for name, values in _limbs(track, side).items()}
    pelvis, yaw = track.positions[:, Joint.PELVIS], track.yaw(Joint.LEFT_HIP, Joint.RIGHT_HIP)
    twist = track.yaw(Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER) - yaw
    rising = track.smooth(_rate(track, pelvis[:, 1]))
    turning = _slow(track, _rate(track, yaw), _TURNING)
    apart = found["left ankle forward"] - found["right ankle forward"]
    stride, swing = (_slow(track, each**2, _LASTING) for each in (apart, _rate(track, apart)))
    height = pelvis[:, 1] - _slow(track, pelvis[:, 1], _LASTING)
    wave = _slow(track, height * (apart**2 - stride), _LASTING)
    going = track.as_faced(np.stack([_rate(track, axis) for axis in pelvis.T], axis=1))
    left, ahead = (_slow(track, going[:, axis], _TURNING) for axis in (0, 2))
    way = np.hypot(np.hypot(left, ahead), _SWAY)
    found |= {
        # Which way, however fast. The powers leave out the drift of a walk that goes forward.
        "retreating": (ahead / way).clip(max=0) ** 2,
        "sidling": (left / way) ** 3,
        "cadence": np.sqrt(swing / (stride + 0.01)) / 10,
        "crouch": _slow(track, found["left knee bend"] + found["right knee bend"], _LASTING),
        # A walker is lowest with the feet apart, and a runner highest.
        "spring": np.tanh(wave / (0.02 * stride + 1e-4)),
        "twist": np.sin(twist),
        "lean": track.as_faced(track.positions[:, Joint.NECK] - pelvis)[:, 2],
        "higher wrist": found["left wrist up"] - found["right wrist up"],
        "travel": np.sqrt(_slow(track, track.speed(pelvis[:, ::2]), _LASTING)),
        "rising": rising,
        "bounce": np.sqrt(_slow(track, np.abs(rising), _LASTING)),
        "turning": turning,
        "curving": np.tanh(turning / 0.3),  # which way, however sharply
    }
    frames = np.minimum((times * track.rate + 1e-6).astype(int), len(track) - 1)
    return np.stack([found[name][frames] for name in NAMES], axis=1, dtype=np.float64)


def _limbs(track: Track, side: str) -> dict[str, Array]:
    def place(joint: str, root: str) -> Array:
        tip, base = (track.positions[:, Joint[f"{side}_{name}".upper()]] for name in (joint, root))
        faced = track.as_faced(tip - base)
        faced[:, 0] *= 1 if side == "left" else -1
        return faced

    places = {name: place(name, "shoulder") for name in ("wrist", "elbow")}
    places |= {name: place(name, "hip") for name in ("ankle", "knee")}
    found = {f"{j} {axis}": at[:, n] for j, at in places.items() for n, axis in enumerate(_AXES)}
    places["hand"] = place("hand", "wrist")
    for joint in ("wrist", "ankle", "hand"):
        speed = track.speed(places[joint])
        found[f"{joint} speed"] = _level(speed)
        found[f"{joint} activity"] = _level(_slow(track, speed, _LASTING))
    found["raised"] = np.tanh(6 * (places["wrist"][:, 1] + 0.35))
    found["knee bend"] = np.sqrt((1 - np.linalg.norm(places["ankle"], axis=1)).clip(0))
    found["wrist rising"] = np.tanh(track.smooth(_rate(track, places["wrist"][:, 1])))
    sideways = np.abs(_rate(track, places["wrist"][:, 0]))
    found["wrist swing"] = _level(_slow(track, sideways, _LASTING))
    return found


def _level(speed: Array) -> Array:
    """On this scale a slight movement differs from none, and a brisk one little from a wild one."""
    return np.asarray(np.log(speed + _STILL))


def _rate(track: Track, values: Array) -> Array:
    return np.asarray(np.gradient(values) * track.rate if len(values) > 1 else values * 0)


def _slow(track: Track, values: Array, seconds: float) -> Array:
    return np.asarray(gaussian_filter1d(values, seconds * track.rate, truncate=3))


def mirrored(seen: Floats) -> Floats:
    """As if the other side of the body had done it."""
    return np.asarray(seen[:, _SWAPPED] * _SIGNS)


def is_left_handed(seen: Floats) -> bool:
    left, right = pace(seen, "wrist")
    return bool(left > right)


def right_handed(seen: Floats) -> Floats:
    return mirrored(seen) if is_left_handed(seen) else seen


def resampled(seen: Floats, frames: int) -> Floats:
    at = np.linspace(0, len(seen) - 1, frames)
    before, share = at.astype(int), (at % 1)[:, None]
    return np.asarray(seen[before] * (1 - share) + seen[np.ceil(at).astype(int)] * share)


def pace(seen: Floats, joint: str) -> Floats:
    """The mean speed of the left and the right wrist or ankle."""
    columns = [NAMES.index(f"{side} {joint} speed") for side in _SIDES]
    return np.asarray(np.exp(seen[:, columns]).mean(axis=0) - _STILL)


def fastest(seen: Floats) -> Floats:
    """At each frame, the speed of the fastest hand or foot."""
    columns = [at for at, name in enumerate(NAMES) if name.endswith(" speed")]
    return np.asarray(np.exp(seen[:, columns].max(axis=1)) - _STILL)


def mirrored_motion(motion: Motion) -> Motion:
    """For features, which read its positions only."""
    sides = [Joint[_across(name, "_").upper()] for name in JOINT_NAMES]
    positions = motion.positions[:, sides] * np.array([-1, 1, 1], np.float32)
    return replace(motion, positions=positions, measured=motion.measured[:, sides])
