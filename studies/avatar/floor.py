"""Draws what lies behind the figure: a plain backdrop, a ruled floor and soft shadows.

All of it is grey, so it lives in the luma plane alone. The camera never rolls, so a row of pixels
is a line across the floor at one distance. Floor coordinates here are right and ahead of the
point below the camera, in metres.
"""

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from corpus.motion.compiling import compiled
from studies.avatar.geometry import Array

_RADIUS = 3.3  # metres from the figure at which the floor has faded away
# Luma levels: the floor against the backdrop, and its lines, a metre apart, against the floor.
# Lines on a flat tone survive coarse encoding, where the faint edges of a chequerboard smear.
_DARKER, _LINES = 13.0, 36.0
_LINE_WIDTH = 0.012  # metres
_RUN = 64  # pixels that are worked on together


@compiled
def draw_floor(
    luma: NDArray[np.uint8],
    chroma: NDArray[np.uint8],
    stale: NDArray[np.int64],
    backdrop: int,
    view: Array,
    focal: float,
    distance: float,
    shadows: Array,
    visible: bool,
    moved: bool,
    line: NDArray[np.float32],
) -> None:
    """Repaint each row's `stale` span, its shadows and, if the camera `moved`, all of the floor.

    `view` is (4, 4), from the ruling to the camera. A row of `shadows` holds the two ends of a
    blurred line (right, ahead, right, ahead), its radius at each and its darkness at each.
    `stale` is left holding the shadows' spans. `line` is working memory, longer than a row.
    """
    height, width = luma.shape
    eye_x = -(view[0, 0] * view[0, 3] + view[1, 0] * view[1, 3] + view[2, 0] * view[2, 3])
    eye_y = -(view[0, 1] * view[0, 3] + view[1, 1] * view[1, 3] + view[2, 1] * view[2, 3])
    eye_z = -(view[0, 2] * view[0, 3] + view[1, 2] * view[1, 3] + view[2, 2] * view[2, 3])
    right_x, right_z, level, tilt = view[0, 0], view[0, 2], -view[1, 1], -view[2, 1]
    for y in range(height):
        start, stop = stale[y, 0], stale[y, 1]
        stale[y, 0], stale[y, 1] = width, 0
        if y % 2 == 0:
            for plane in range(2):
                for x in range(start // 2, (stop + 1) // 2):
                    chroma[plane, y // 2, np.uint64(x)] = 128
        v = (y + 0.5 - height / 2) / focal
        fall = tilt + v * level
        depth = eye_y / max(fall, 1e-6)
        ahead = depth * (level - v * tilt)
        fade = 1 - ((ahead - distance) / _RADIUS) ** 2
        if not visible or ahead > distance + _RADIUS or eye_y <= 0:
            if moved:
                start, stop = 0, width
            for x in range(start, stop):
                luma[y, np.uint64(x)] = backdrop
            continue

        pixel = depth / focal
        left = (0.5 - width / 2) * pixel
        for shadow in range(len(shadows)):
            first, last = _shadow_span(shadows, shadow, ahead, left, pixel, width)
            if first < last:
                stale[y, 0], stale[y, 1] = min(stale[y, 0], first), max(stale[y, 1], last)
        start, stop = (0, width) if moved else (min(start, stale[y, 0]), max(stop, stale[y, 1]))
        if start >= stop:
            continue
        start = start // _RUN * _RUN

        # A line is blurred over a pixel's footprint on the floor, so far lines do not shimmer.
        deep = depth * pixel / eye_y
        blur_x = _LINE_WIDTH + abs(right_x) * pixel + abs(right_z) * deep
        blur_z = _LINE_WIDTH + abs(right_z) * pixel + abs(right_x) * deep
        sharp_x, sharp_z = f32(1 / blur_x), f32(1 / blur_z)
        x0 = f32((eye_x + right_x * left + right_z * ahead) % 1)
        z0 = f32((eye_z + right_z * left - right_x * ahead) % 1)
        dx, dz = f32(right_x * pixel), f32(right_z * pixel)
        r0, dr, zero, one = f32(left / _RADIUS), f32(pixel / _RADIUS), f32(0), f32(1)
        rise = fade if ahead > distance else 1.0
        tone = f32(backdrop - 16 - _DARKER * rise * rise * (3 - 2 * rise))
        for i in range((stop - start + _RUN - 1) // _RUN * _RUN):
            at = f32(np.int32(start + i))
            a, b, r = x0 + dx * at, z0 + dz * at, r0 + dr * at
            a, b = one - abs(a - np.rint(a)) * sharp_x, one - abs(b - np.rint(b)) * sharp_z
            near = max(zero, f32(fade) - r * r)
            line[np.uint64(start + i)] = tone - f32(_LINES) * near * near * max(zero, max(a, b))
        for shadow in range(len(shadows)):
            first, last = _shadow_span(shadows, shadow, ahead, left, pixel, width)
            if first < last:
                _darken(line, shadows, shadow, first, last, ahead, left, pixel)
        for x in range(start, stop):
            luma[y, np.uint64(x)] = np.int32(line[np.uint64(x)] + f32(16.5))


@compiled
def _shadow_span(
    shadows: Array, shadow: int, ahead: float, left: float, pixel: float, width: int
) -> tuple[int, int]:
    x0, z0, x1, z1 = shadows[shadow, 0], shadows[shadow, 1], shadows[shadow, 2], shadows[shadow, 3]
    radius = max(shadows[shadow, 4], shadows[shadow, 5])
    if not min(z0, z1) - radius < ahead < max(z0, z1) + radius:
        return 0, 0
    first, last = (min(x0, x1) - radius - left) / pixel, (max(x0, x1) + radius - left) / pixel
    return max(0, int(first)), min(width, int(last) + 2)


@compiled
def _darken(
    line: NDArray[np.float32],
    shadows: Array,
    shadow: int,
    first: int,
    last: int,
    ahead: float,
    left: float,
    pixel: float,
) -> None:
    x0, z = f32(left - shadows[shadow, 0]), f32(ahead - shadows[shadow, 1])
    along_x = f32(shadows[shadow, 2] - shadows[shadow, 0])
    along_z = f32(shadows[shadow, 3] - shadows[shadow, 1])
    radius, wider = f32(shadows[shadow, 4]), f32(shadows[shadow, 5] - shadows[shadow, 4])
    dark, darker = f32(shadows[shadow, 6]), f32(shadows[shadow, 7] - shadows[shadow, 6])
    zero, one = f32(0), f32(1)
    scale = one / (along_x * along_x + along_z * along_z + f32(1e-9))
    for i in range((last - first + _RUN - 1) // _RUN * _RUN):
        x = x0 + f32(pixel) * f32(np.int32(first + i))
        t = min(one, max(zero, (x * along_x + z * along_z) * scale))
        off_x, off_z, reach = x - t * along_x, z - t * along_z, radius + t * wider
        inside = max(zero, one - (off_x * off_x + off_z * off_z) / (reach * reach))
        line[np.uint64(first + i)] *= one - (dark + t * darker) * inside * inside
