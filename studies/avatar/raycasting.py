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
_HALF = TILE / 2 - 1 / 8  # from a tile's centre to its outermost samples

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
    scratch[_DEPTH:_NX] = _FAR
    return scratch


@compiled
def draw_solids(
    luma: NDArray[np.uint8],
    chroma: NDArray[np.uint8],
    stale: NDArray[np.int64],
    placements: Array,
    surfaces: Array,
    hulls: Array,
    focal: float,
    shading: float,
    scratch: NDArray[np.float32],
) -> None:
    """Draw patches over the picture, and widen each row's `stale` span to hold what was drawn.

    `shading` is 1 for lit surfaces and 0 for flat colour.
    """
    height, width = luma.shape
    patches = len(surfaces)
    bounds, forms = np.empty((patches, 8), f32), np.empty((patches, 25), f32)
    near = np.empty(patches, np.uint64)
    top, bottom = f32(height), f32(0)
    for patch in range(patches):
        _bound(placements[patch], hulls[patch], focal, width, height, bounds[patch])
        _express(placements[patch], surfaces[patch], forms[patch])
        top, bottom = min(top, bounds[patch, 2]), max(bottom, bounds[patch, 3])
    pixel = f32(1 / focal)
    for y in range(max(0, int(top)) // TILE * TILE, min(height, int(bottom) + 1), TILE):
        middle = f32(y + TILE / 2)
        count, left, right = 0, f32(width), f32(0)
        for patch in range(patches):
            if bounds[patch, 2] < middle < bounds[patch, 3]:
                near[count] = patch
                count += 1
                left, right = min(left, bounds[patch, 0]), max(right, bounds[patch, 1])
        first, last = width, 0
        for x in range(max(0, int(left)) // TILE * TILE, min(width, int(right) + 1), TILE):
            centre = f32(x + TILE / 2)
            u, v = (centre - f32(width / 2)) * pixel, (middle - f32(height / 2)) * pixel
            touched = False
            for index in range(count):
                patch = near[index]
                aside = bounds[patch, 4] * centre + bounds[patch, 5] * middle
                in_box = (bounds[patch, 0] < centre) & (centre < bounds[patch, 1])
                if in_box & (bounds[patch, 6] < aside) & (aside < bounds[patch, 7]):
                    touched |= _cast(forms, patch, u, v, pixel, scratch)
            if touched:
                _shade(scratch, f32(shading))
                _blend(luma, chroma, x, y, scratch)
                first, last = min(first, x), min(width, x + TILE)
        for row in range(y, min(height, y + TILE)):
            stale[row, 0], stale[row, 1] = min(stale[row, 0], first), max(stale[row, 1], last)


@compiled
def _bound(m: Array, hull: Array, focal: float, width: int, height: int, bounds: Array) -> None:
    """Find where the centres lie of the tiles that a patch, placed by `m`, may touch.

    They lie in a box, and in a band along the patch's axis, which is what holds a slanting limb.
    """
    nx, ny = m[1, 1] - m[2, 1] * m[1, 3] / m[2, 3], m[2, 1] * m[0, 3] / m[2, 3] - m[0, 1]
    norm = abs(nx) + abs(ny) + 1e-12
    nx, ny = nx / norm, ny / norm
    x0 = y0 = n0 = _FAR
    x1 = y1 = n1 = -_FAR
    for corner in range(len(hull)):
        hx, hy, hz = hull[corner, 0], hull[corner, 1], hull[corner, 2]
        depth = m[2, 0] * hx + m[2, 1] * hy + m[2, 2] * hz + m[2, 3]
        if depth < 0.1:  # a prop that the camera has run into
            y0, y1 = _FAR, -_FAR
            break
        x = (m[0, 0] * hx + m[0, 1] * hy + m[0, 2] * hz + m[0, 3]) * (focal / depth) + width / 2
        y = (m[1, 0] * hx + m[1, 1] * hy + m[1, 2] * hz + m[1, 3]) * (focal / depth) + height / 2
        x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
        n0, n1 = min(n0, nx * x + ny * y), max(n1, nx * x + ny * y)
    bounds[0], bounds[1], bounds[2], bounds[3] = x0 - _HALF, x1 + _HALF, y0 - _HALF, y1 + _HALF
    bounds[4], bounds[5], bounds[6], bounds[7] = nx, ny, n0 - _HALF, n1 + _HALF


@compiled
def _express(m: Array, surface: Array, form: NDArray[np.float32]) -> None:
    """Write a patch in the view's axes: from its origin, its surface is w·Aw - 2 g·w = a.

    `form` takes A's upper half, g, the rows that give the patch's own x and y, the origin, and the
    rest of `surface`.
    """
    ax, ay, az = m[0, 0], m[1, 0], m[2, 0]
    bx, by, bz = m[0, 1], m[1, 1], m[2, 1]
    cx, cy, cz = m[0, 2], m[1, 2], m[2, 2]
    k = 1 / (ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx))
    x = k * (by * cz - bz * cy), k * (bz * cx - bx * cz), k * (bx * cy - by * cx)
    y = k * (cy * az - cz * ay), k * (cz * ax - cx * az), k * (cx * ay - cy * ax)
    z = k * (ay * bz - az * by), k * (az * bx - ax * bz), k * (ax * by - ay * bx)
    rounded, b, c = surface[0], surface[2], surface[3]
    at = 0
    for i in range(3):
        for j in range(i, 3):
            form[at] = rounded * x[i] * x[j] - c * y[i] * y[j] + z[i] * z[j]
            at += 1
        form[6 + i], form[9 + i], form[12 + i], form[15 + i] = b / 2 * y[i], x[i], y[i], m[i, 3]
    form[18], form[19] = rounded, surface[1]
    for i in range(5):
        form[20 + i] = surface[4 + i]


@compiled
def _cast(
    forms: Array, patch: int, u: np.float32, v: np.float32, pixel: np.float32, s: Array
) -> bool:
    """Meet a tile's rays with one patch, keeping each one's nearest hit. False if all miss."""
    axx, axy, axz = forms[patch, 0], forms[patch, 1], forms[patch, 2]
    ayy, ayz, azz = forms[patch, 3], forms[patch, 4], forms[patch, 5]
    gx, gy, gz = forms[patch, 6], forms[patch, 7], forms[patch, 8]
    xx, xy, xz = forms[patch, 9], forms[patch, 10], forms[patch, 11]
    yx, yy, yz = forms[patch, 12], forms[patch, 13], forms[patch, 14]
    rounded, a, low, high = forms[patch, 18], forms[patch, 19], forms[patch, 20], forms[patch, 21]
    luma, warmth, opacity = forms[patch, 22], forms[patch, 23], forms[patch, 24]
    # Rays start level with the patch: from the camera, single precision would not find its edge.
    # Over the short way that is left, a tile's rays are parallel to a small part of a pixel.
    start = forms[patch, 17]
    px, py, step = u * start - forms[patch, 15], v * start - forms[patch, 16], pixel * start
    ax, ay, az = axx * u + axy * v + axz, axy * u + ayy * v + ayz, axz * u + ayz * v + azz
    square, offset = ax * u + ay * v + az, gx * u + gy * v + gz
    dx, dy, scale = xx * u + xy * v + xz, yx * u + yy * v + yz, f32(-1) / square
    if not rounded:
        # A table's top reaches far in depth, so its rays are spaced for where the middle one lands.
        landing = (ax * px + ay * py + np.sqrt(square)) * scale
        step += pixel * min(f32(1), max(f32(-1), landing))
    # The discriminant is a quadratic over the tile. Bound it from its value at the centre.
    nx, ny, linear = axx * px + axy * py - gx, axy * px + ayy * py - gy, ax * px + ay * py - offset
    slope = abs(linear * ax - square * nx) + abs(linear * ay - square * ny)
    curve = max(f32(0), ax * ax - square * axx) + max(f32(0), ay * ay - square * ayy)
    curve += f32(2) * abs(ax * ay - square * axy)
    reach, gap = f32(_HALF) * step, linear * linear - square * (px * (nx - gx) + py * (ny - gy) - a)
    if gap + reach * (f32(2) * slope + reach * curve) <= 0:
        return False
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
    return True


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
        s[_COVER + i], s[_DEPTH + i] = cover, _FAR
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
