"""One clip made ready to draw, and the picture that it is drawn into."""

from collections.abc import Iterator
from functools import cache

import av
import numpy as np

from corpus.motion.model import Motion
from labs.errors import InputError
from studies.avatar import lights, props
from studies.avatar.camera import shoot
from studies.avatar.figures import FIGURES, carry
from studies.avatar.floor import draw_floor
from studies.avatar.geometry import UP, Array, affine
from studies.avatar.grounding import find_seats
from studies.avatar.raycasting import draw_solids, new_scratch
from studies.avatar.retargeting import retarget
from studies.avatar.shadows import cast_shadows
from studies.avatar.solids import Finish, Patch, Solids, ball
from studies.avatar.staging import CANNOT_HOLD
from studies.avatar.style import Staging, Style
from studies.avatar.timing import resample

_PAPER, _BLACK = 226, 16  # luma levels of the backdrop
_SEAT_RAISE = {"mannequin": 0, "sticks": 0.045}  # metres: sticks have no flesh to sit on
_BATCH = 64  # frames posed at once, which bounds the memory that a long clip takes


class Canvas:
    """A yuv420p picture that remembers which part of each row differs from the empty stage."""

    def __init__(self, style: Style) -> None:
        width, height = style.width, style.height
        self.backdrop = _PAPER if style.display in FIGURES else _BLACK
        self.pixels = np.empty((height * 3 // 2, width), np.uint8)
        self.luma = self.pixels[:height]
        self.chroma = self.pixels[height:].reshape(2, height // 2, width // 2)
        self.stale = np.empty((height, 2), np.int64)
        self.frame = av.VideoFrame.from_numpy_buffer(self.pixels, "yuv420p")
        self.clear()

    def clear(self) -> None:
        self.luma[:], self.chroma[:], self.stale[:] = self.backdrop, 128, (self.luma.shape[1], 0)


@cache
def _figure(display: str, legs: bool) -> tuple[Patch, ...]:
    return tuple(FIGURES[display](legs))


class Scene:
    def __init__(self, motion: Motion, style: Style, staging: Staging) -> None:
        self.style = style
        self.body = retarget(resample(motion, style.rate))
        self.shot = shoot(self.body, style, staging)
        if not self.shot.holds:
            raise InputError(CANNOT_HOLD)
        self.solid = style.display in FIGURES
        self.seats: Array = np.zeros((0, 3))
        if self.solid:
            self.seats = find_seats(self.body)
            patches = list(_figure(style.display, style.body == "full"))
            for seat in self.seats:
                patches += props.stool(seat + _SEAT_RAISE[style.display] * UP)
            if staging.prop == "door":
                patches += props.door(self.body)
            if staging.prop == "table":
                patches += props.table(self.body, staging.table)
        else:
            self.lights = lights.light_paths(self.body, self.shot, style)
            lamps = range(self.lights.shape[1])
            patches = [patch for lamp in lamps for patch in ball(lamp, Finish(1), lights.RADIUS)]
        self.solids = Solids.of(patches)

    def draw(self, canvas: Canvas, start: int, stop: int) -> Iterator[None]:
        """Draw the frames from `start` up to `stop`, pausing when each is on the canvas."""
        solids, focal, scratch = self.solids, self.shot.focal, new_scratch()
        line = np.zeros(self.style.width + 128, np.float32)
        picture = canvas.luma, canvas.chroma, canvas.stale
        floor = self.solid and self.style.body == "full"
        distance, last_view = self.style.distance, b""
        for first in range(start, stop, _BATCH):
            batch = slice(first, min(stop, first + _BATCH))
            views = self.shot.views[batch]
            placements = self._frames(batch).take(solids.frames, axis=1) @ solids.placements
            shadows = cast_shadows(self.body.positions[batch], views, self.seats)
            for view, placed, shade in zip(
                views @ self.shot.floor, placements, shadows, strict=True
            ):
                moved, last_view = floor and view.tobytes() != last_view, view.tobytes()
                draw_floor(
                    *picture, canvas.backdrop, view, focal, distance, shade, floor, moved, line
                )
                draw_solids(
                    *picture,
                    placed,
                    solids.surfaces,
                    solids.hulls,
                    focal,
                    float(self.solid),
                    scratch,
                )
                yield

    def _frames(self, batch: slice) -> Array:
        """The frames that carry the solids, as the camera sees them."""
        if self.solid:
            joints, parts = self.body.positions[batch], self.body.orientations[batch]
            return self.shot.views[batch, None] @ carry(joints, parts)
        # All lights are drawn at one depth, so that their size gives no cue to the body's shape.
        tangents = self.lights[batch]
        rays = np.concatenate([tangents, np.ones_like(tangents[..., :1])], axis=-1)
        return affine(np.eye(3), rays * self.style.distance)
