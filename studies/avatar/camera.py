"""Where the camera is in each frame, and through what lens (Fourati, appendix C)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corpus.motion.model import Joint, Motion
from corpus.motion.rotations import dot, length
from studies.avatar.geometry import UP, Array, affine, ease, yaw
from studies.avatar.proportions import ANKLES, GIRTH, HIPS
from studies.avatar.style import Staging, Style
from studies.avatar.timing import envelope, smooth

# For each body: the height that the camera aims at, and the radius of the ball about that point
# which fills the picture. A figure that stands with its arms stretched overhead just fits.
_FRAMING = {"full": (1.04, 1.25), "upper": (1.37, 0.9)}
_MARGIN = 0.02  # metres kept clear around the figure
_STRIDE = 0.6  # seconds: a Gaussian this wide leaves about 1 % of a walk's sway


@dataclass(frozen=True)
class Shot:
    views: Array  # (frames, 4, 4), from the world to the camera's right, down and ahead
    # (4, 4), from the floor's ruling to the world. Every clip opens on the same ruling, for the
    # way that a recording lay in its room would tell one session from another.
    floor: Array
    focal: float  # pixels
    holds: bool  # whether the whole figure stays in the picture


def shown_joints(style: Style) -> slice:
    return slice(len(Joint) if style.body == "full" else Joint.LEFT_HIP)


def floor_path(motion: Motion) -> Array:
    path: Array = motion.positions[:, Joint.PELVIS] * (1 - UP)
    return path


def headings(motion: Motion) -> Array:
    """Which way the hips face, in radians from +Z towards +X, without jumps."""
    left = motion.positions[:, HIPS[0]] - motion.positions[:, HIPS[1]]
    angles: Array = np.unwrap(np.arctan2(-left[:, 2], left[:, 0]).astype(float))
    return angles


def main_heading(motion: Motion) -> float:
    """The way the figure mostly faces or, if it turns about, the way it faces first."""
    facing = np.exp(1j * headings(motion))
    if abs(facing.mean()) < 0.8:
        facing = facing[: math.ceil(motion.rate)]
    return float(np.angle(facing.mean()))


def _steady_path(motion: Motion) -> Array:
    path = floor_path(motion)
    steady = smooth(path, _STRIDE * motion.rate)
    # A sudden start or stop would leave the camera behind, and the figure would change size.
    lag = path - steady
    return steady + smooth(lag * ease(length(lag), 0.15, 0.6)[:, None], motion.rate / 4)


def _static(motion: Motion) -> tuple[Array, Array]:
    heading = main_heading(motion)
    path = floor_path(motion) @ yaw(heading)
    middle = yaw(heading) @ (path.min(axis=0) + path.max(axis=0)) / 2
    return np.tile(middle, (motion.frames, 1)), np.full(motion.frames, heading)


def _follow(motion: Motion) -> tuple[Array, Array]:
    return _steady_path(motion), smooth(headings(motion), _STRIDE * motion.rate)


def _translate(motion: Motion) -> tuple[Array, Array]:
    return _steady_path(motion), np.full(motion.frames, main_heading(motion))


def _steps(motion: Motion) -> tuple[Array, Array]:
    """A straight line for each stride. The viewpoint turns only where the figure does."""
    path, facing = _follow(motion)
    apart = motion.positions[:, ANKLES[0]] - motion.positions[:, ANKLES[1]]
    left_leads = dot(apart, yaw(facing)[..., 2]) > 0.05
    knots = [0]
    for frame in range(1, motion.frames - 1):
        seconds = (frame - knots[-1]) / motion.rate
        if seconds > 1.5 or (seconds > 0.5 and left_leads[frame] and not left_leads[frame - 1]):
            knots.append(frame)
    knots.append(motion.frames - 1)
    held = [facing[0]]
    for heading in facing[knots[1:]]:
        held.append(heading if abs(heading - held[-1]) > math.radians(15) else held[-1])
    frames = np.arange(motion.frames)
    lines = np.stack([np.interp(frames, knots, axis) for axis in (*path[knots].T, held)], axis=1)
    eased = smooth(lines, 0.15 * motion.rate)
    return eased[:, :3], eased[:, 3]


# Each gives, for every frame, the point on the floor to look over and the heading to look from.
_PATHS: dict[str, Callable[[Motion], tuple[Array, Array]]] = {
    "static": _static,
    "follow": _follow,
    "translate": _translate,
    "steps": _steps,
}


def shoot(motion: Motion, style: Style, staging: Staging) -> Shot:
    """The camera for a retargeted motion. The lens depends on the style alone."""
    aim, radius = _FRAMING[style.body]
    rise = style.elevation - aim
    away = math.hypot(style.distance, rise)
    focal = min(style.width, style.height) / 2 / math.tan(math.asin(radius / away))
    level, tilt = style.distance / away, rise / away
    pitch = np.array([[1, 0, 0], [0, -level, tilt], [0, -tilt, -level]])

    targets, facing = _PATHS[staging.camera](motion)
    around = yaw(facing - math.radians(style.angle))
    eyes = targets + around[..., 2] * style.distance + UP * (style.elevation - staging.drop)
    turns = pitch @ around.swapaxes(1, 2)
    shown = shown_joints(style)
    seen = (motion.positions[:, shown] - eyes[:, None]) @ turns.swapaxes(1, 2)

    # How far the camera must, and how far it may, slide right and down to keep every limb in view.
    edges = seen[..., 2:] * np.array([style.width, style.height]) / (2 * focal)
    edges -= GIRTH[shown, None] * 1.1 + _MARGIN
    least, most = (seen[..., :2] - edges).max(axis=1), (seen[..., :2] + edges).min(axis=1)
    holds = bool((least <= 0).all() and (most >= 0).all())
    views = affine(turns, -(turns @ eyes[..., None])[..., 0])
    if not holds and staging.camera != "static":
        for axis in range(2):
            low, high = least[:, axis], most[:, axis]
            slide = envelope(low.clip(0), 0.7 * motion.rate)
            slide -= envelope((-high).clip(0), 0.7 * motion.rate)
            views[:, axis, 3] -= slide.clip(low, high)
        holds = True
    ruling = yaw(facing[0])
    return Shot(views, affine(ruling, targets[0] + ruling @ (0.5, 0, 0.5)), focal, holds)
