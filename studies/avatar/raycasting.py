"""Draws solids straight into a yuv420p picture, one tile of 8x8 pixels at a time.

Each pixel has four samples on a rotated grid. A tile's 256 samples lie side by side in one scratch
array, at offsets known when compiling, so the loops over them become vector instructions.
The view's axes are right, down and away from the camera.
"""

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from corpus.motion.compiling import compiled
from studies.avatar.geometry import Array

TILE = 8
_PIXELS = TILE * TILE
_SAMPLES = 4 * _PIXELS
_SIZE = 10 * _SAMPLES
_DX, _DY, _RANK, _DEPTH, _NX, _NY, _NZ, _LUMA, _WARMTH, _COVER = range(0, _SIZE, _SAMPLES)
_FAR = 1e6

# Cb and Cr of the wood's hue, in levels for each unit of luma.
_WOOD_CB, _WOOD_CR = -32.0, 25.0


def new_scratch() -> NDArray[np.float32]:
    """Working memory for `draw_solids`, holding each sample's offset from its tile's centre."""
    scratch = np.zeros(_SIZE + 16, f32)
    scratch = scratch[-scratch.ctypes.data % 64 // 4 :]  # from the start of a cache line
    rows, columns = np.divmod(np.arange(_PIXELS), TILE)
    scratch[_DX:_DY] = (np.array([[3], [5], [7], [1]]) / 8 + columns - TILE / 2).ravel()
    scratch[_DY:_RANK] = (np.array([[1], [7], [3], [5]]) / 8 + rows - TILE / 2).ravel()
    scratch[_RANK:_DEPTH] = np.arange(_SAMPLES) // _PIXELS / 4
    return scratch


@compiled
def draw_solids(
    luma: NDArray[np.uint8],
    chroma: NDArray[np.uint8],
    stale: NDArray[np.int64],
    placements: Array,
    inverses: Array,
    surfaces: Array,
    hulls: Array,
    focal: float,
    shading: float,
    scratch: NDArray[np.float32],
    bounds: Array,
) -> None:
    """Draw patches over the picture, and widen each row's `stale` span to hold what was drawn.

    `shading` is 1 for lit surfaces and 0 for flat colour. `bounds` is (patches, 8), for working.
    """
    height, width = luma.shape
    top, bottom = float(height), 0.0
    for patch in range(len(surfaces)):
        _bound(placements, inverses, hulls, patch, focal, width, height, bounds)
        top, bottom = min(top, bounds[patch, 2]), max(bottom, bounds[patch, 3])
    near = np.empty(len(surfaces), np.int64)
    for y in range(max(0, int(top)) // TILE * TILE, min(height, int(bottom) + 1), TILE):
        middle = y + TILE / 2
        count, left, right = 0, float(width), 0.0
        for patch in range(len(surfaces)):
            if bounds[patch, 2] < middle < bounds[patch, 3]:
                near[count] = patch
                count += 1
                left, right = min(left, bounds[patch, 0]), max(right, bounds[patch, 1])
        first, last = width, 0
        for x in range(max(0, int(left)) // TILE * TILE, min(width, int(right) + 1), TILE):
            centre = x + TILE / 2
            empty = True
            for index in range(count):
                patch = near[index]
                aside = bounds[patch, 4] * centre + bounds[patch, 5] * middle
                if not bounds[patch, 0] < centre < bounds[patch, 1]:
                    continue
                if not bounds[patch, 6] < aside < bounds[patch, 7]:
                    continue
                if empty:
                    empty = False
                    for i in range(_SAMPLES):
                        scratch[_DEPTH + i] = _FAR
                u, v = (centre - width / 2) / focal, (middle - height / 2) / focal
                _cast(placements, inverses, surfaces, patch, u, v, 1 / focal, scratch)
            if not empty:
                _shade(scratch, f32(shading))
                _blend(luma, chroma, x, y, scratch)
                first, last = min(first, x), min(width, x + TILE)
        for row in range(y, min(height, y + TILE)):
            stale[row, 0], stale[row, 1] = min(stale[row, 0], first), max(stale[row, 1], last)


@compiled
def _bound(
    placements: Array,
    inverses: Array,
    hulls: Array,
    patch: int,
    focal: float,
    width: int,
    height: int,
    bounds: Array,
) -> None:
    """Invert a patch's placement, and find where the centres of the tiles that it touches lie.

    They lie in a box, and in a band along the patch's axis, which is what holds a slanting limb.
    """
    m = placements[patch]
    for row in range(3):
        a, b = (row + 1) % 3, (row + 2) % 3
        for column in range(3):
            c, d = (column + 1) % 3, (column + 2) % 3
            inverses[patch, row, column] = m[c, a] * m[d, b] - m[d, a] * m[c, b]
    volume = 0.0
    for column in range(3):
        volume += inverses[patch, 0, column] * m[column, 0]
    for row in range(3):
        for column in range(3):
            inverses[patch, row, column] /= volume

    nx, ny = m[1, 1] - m[2, 1] * m[1, 3] / m[2, 3], m[2, 1] * m[0, 3] / m[2, 3] - m[0, 1]
    norm = abs(nx) + abs(ny) + 1e-12
    nx, ny = nx / norm, ny / norm
    x0 = y0 = n0 = _FAR
    x1 = y1 = n1 = -_FAR
    for corner in range(hulls.shape[1]):
        hx, hy, hz = hulls[patch, corner, 0], hulls[patch, corner, 1], hulls[patch, corner, 2]
        depth = m[2, 0] * hx + m[2, 1] * hy + m[2, 2] * hz + m[2, 3]
        if depth < 0.1:  # a prop that the camera has run into
            y0, y1 = _FAR, -_FAR
            break
        x = (m[0, 0] * hx + m[0, 1] * hy + m[0, 2] * hz + m[0, 3]) * (focal / depth) + width / 2
        y = (m[1, 0] * hx + m[1, 1] * hy + m[1, 2] * hz + m[1, 3]) * (focal / depth) + height / 2
        x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
        n0, n1 = min(n0, nx * x + ny * y), max(n1, nx * x + ny * y)
    half = TILE / 2
    bounds[patch, 0], bounds[patch, 1] = x0 - half, x1 + half
    bounds[patch, 2], bounds[patch, 3] = y0 - half, y1 + half
    bounds[patch, 4], bounds[patch, 5] = nx, ny
    bounds[patch, 6], bounds[patch, 7] = n0 - half, n1 + half


@compiled
def _cast(
    placements: Array,
    inverses: Array,
    surfaces: Array,
    patch: int,
    u: float,
    v: float,
    pixel: float,
    s: NDArray[np.float32],
) -> None:
    """Meet a tile's rays with one patch, and keep the nearest hit of each."""
    xx, xy, xz = f32(inverses[patch, 0, 0]), f32(inverses[patch, 0, 1]), f32(inverses[patch, 0, 2])
    yx, yy, yz = f32(inverses[patch, 1, 0]), f32(inverses[patch, 1, 1]), f32(inverses[patch, 1, 2])
    zx, zy, zz = f32(inverses[patch, 2, 0]), f32(inverses[patch, 2, 1]), f32(inverses[patch, 2, 2])
    rounded, a = f32(surfaces[patch, 0]), f32(surfaces[patch, 1])
    half_b, c = f32(surfaces[patch, 2] / 2), f32(surfaces[patch, 3])
    low, high = f32(surfaces[patch, 4]), f32(surfaces[patch, 5])
    luma, warmth = f32(surfaces[patch, 6]), f32(surfaces[patch, 7])
    opacity = f32(surfaces[patch, 8])
    # In the view's axes, from the patch's origin, its surface is w·Aw - 2 g·w = a.
    axx, axy = rounded * xx * xx - c * yx * yx + zx * zx, rounded * xx * xy - c * yx * yy + zx * zy
    axz, ayy = rounded * xx * xz - c * yx * yz + zx * zz, rounded * xy * xy - c * yy * yy + zy * zy
    ayz, azz = rounded * xy * xz - c * yy * yz + zy * zz, rounded * xz * xz - c * yz * yz + zz * zz
    gx, gy, gz = half_b * yx, half_b * yy, half_b * yz
    # Rays start level with the patch: from the camera, single precision would not find its edge.
    # Over the short way that is left, a tile's rays are parallel to a small part of a pixel.
    start = f32(placements[patch, 2, 3])
    px, py = f32(u * start - placements[patch, 0, 3]), f32(v * start - placements[patch, 1, 3])
    ru, rv, step = f32(u), f32(v), f32(pixel) * start
    ax, ay, az = axx * ru + axy * rv + axz, axy * ru + ayy * rv + ayz, axz * ru + ayz * rv + azz
    square, offset = ax * ru + ay * rv + az, gx * ru + gy * rv + gz
    dx, dy, scale = xx * ru + xy * rv + xz, yx * ru + yy * rv + yz, f32(-1) / square
    if not rounded:
        # A table's top reaches far in depth, so its rays are spaced for where the middle one lands.
        landing = (ax * px + ay * py + np.sqrt(square)) * scale
        step += f32(pixel) * min(f32(1), max(f32(-1), landing))
    for i in range(_SAMPLES):
        qx, qy = px + s[_DX + i] * step, py + s[_DY + i] * step
        nx, ny, nz = axx * qx + axy * qy - gx, axy * qx + ayy * qy - gy, axz * qx + ayz * qy - gz
        linear = ax * qx + ay * qy - offset
        gap = linear * linear - square * (qx * (nx - gx) + qy * (ny - gy) - a)
        t = (linear + np.sqrt(abs(gap))) * scale
        x, y = xx * qx + xy * qy + t * dx, yx * qx + yy * qy + t * dy
        hit = (gap > f32(0)) & (y >= low) & (y <= high) & (abs(x) <= f32(1))
        if hit & (start + t < s[_DEPTH + i]) & (s[_RANK + i] < opacity):
            s[_DEPTH + i] = start + t
            s[_NX + i], s[_NY + i], s[_NZ + i] = nx + t * ax, ny + t * ay, nz + t * az
            s[_LUMA + i], s[_WARMTH + i] = luma, warmth


@compiled
def _shade(s: NDArray[np.float32], shading: np.float32) -> None:
    """Light the samples: a soft key from the upper left, a sheen, and dark outlines on wood.

    The lights move with the camera, so that the figure looks the same wherever it faces.
    Each pixel's luma is left at _NX, its warmth at _NY, and the backdrop's share at _COVER.
    """
    zero, one = f32(0), f32(1)
    for i in range(_SAMPLES):
        nx, ny, nz = s[_NX + i], s[_NY + i], s[_NZ + i]
        scale = one / np.sqrt(nx * nx + ny * ny + nz * nz + f32(1e-20))
        key = (f32(-0.50) * nx - f32(0.62) * ny - f32(0.60) * nz) * scale * f32(0.5) + f32(0.5)
        grazing = one - abs(nz) * scale
        sheen = max(zero, (f32(-0.28) * nx - f32(0.35) * ny - f32(0.894) * nz) * scale)
        for _ in range(4):
            sheen *= sheen
        light = f32(0.49) + f32(0.55) * key * key - f32(0.04) * ny * scale
        light *= one - f32(0.37) * s[_WARMTH + i] * grazing * grazing * grazing
        light = one + shading * (light - one)
        cover = f32(0.25) if s[_DEPTH + i] < f32(_FAR) else zero
        s[_COVER + i] = cover
        s[_NX + i] = cover * (s[_LUMA + i] * light + shading * f32(0.06) * sheen)
        # Shaded wood keeps more of its colour than of its brightness.
        s[_NY + i] = cover * s[_WARMTH + i] * (f32(0.45) + f32(0.35) * light)
    for i in range(_PIXELS):
        a, b, c = i + _PIXELS, i + 2 * _PIXELS, i + 3 * _PIXELS
        cover = s[_COVER + i] + s[_COVER + a] + s[_COVER + b] + s[_COVER + c]
        value = s[_NX + i] + s[_NX + a] + s[_NX + b] + s[_NX + c]
        s[_NX + i] = f32(16) * cover + f32(219) * value + f32(0.5)
        s[_NY + i] = s[_NY + i] + s[_NY + a] + s[_NY + b] + s[_NY + c]
        s[_COVER + i] = one - cover


@compiled
def _blend(
    luma: NDArray[np.uint8], chroma: NDArray[np.uint8], x: int, y: int, s: NDArray[np.float32]
) -> None:
    """Lay a shaded tile over the backdrop, which is grey."""
    rows, columns = min(TILE, luma.shape[0] - y), min(TILE, luma.shape[1] - x)
    for row in range(rows):
        for column in range(columns):
            at, i = (np.uint64(y + row), np.uint64(x + column)), row * TILE + column
            luma[at] = np.int32(s[_NX + i] + s[_COVER + i] * f32(luma[at]))
    for row in range(rows // 2):
        for column in range(columns // 2):
            i = _NY + 2 * (row * TILE + column)
            warmth = s[i] + s[i + 1] + s[i + TILE] + s[i + TILE + 1]
            down, along = np.uint64(y // 2 + row), np.uint64(x // 2 + column)
            chroma[0, down, along] = np.int32(f32(128.5) + f32(_WOOD_CB / 4) * warmth)
            chroma[1, down, along] = np.int32(f32(128.5) + f32(_WOOD_CR / 4) * warmth)
