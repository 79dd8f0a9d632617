"""C3D marker files, in the byte orders of Intel, DEC and MIPS machines, as integers or floats.

Only the header and the POINT group are read, so faults in other groups do no harm.
"""

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import METRES, Capture, Floats, points
from corpus.motion.formats.scanning import miscount
from corpus.motion.limits import MAX_FRAMES, MAX_JOINTS, MAX_VALUE, check_count
from corpus.motion.model import MotionError

_BLOCK = 512
_KEY = 0x50
_INTEL, _DEC, _MIPS = 84, 85, 86
_LAST_COUNTABLE = 0xFFFF


def read(data: bytes) -> Capture:
    start = (data[0] - 1) * _BLOCK
    if start < _BLOCK or len(data) < start + 4 or data[1] != _KEY:
        raise MotionError("this is not a C3D file, or its header is damaged")
    machine = data[start + 3] if data[start + 3] in (_DEC, _MIPS) else _INTEL
    order = ">" if machine == _MIPS else "<"
    _, count, analog, first, last, *_, block = np.frombuffer(data, f"{order}u2", 9).tolist()
    scale, rate = _floats(np.frombuffer(data, f"{order}u4", 6)[[3, 5]], machine).tolist()
    check_count(count, MAX_JOINTS, "markers")
    if not count:
        raise MotionError("the file holds no markers")
    if not start < (block - 1) * _BLOCK <= len(data) or not 0 < abs(scale) < MAX_VALUE:
        raise MotionError("the C3D header is damaged: it does not lead to the frames")
    body = memoryview(data)[(block - 1) * _BLOCK :]
    texts = _point_texts(data[start + 4 : (block - 1) * _BLOCK], machine == _MIPS)
    groups = ["LABELS", *(f"LABELS{more}" for more in range(2, MAX_JOINTS // 255 + 2))]
    labels = [label for group in groups for label in texts.get(group, [])][:count]

    word = np.dtype(f"{order}u4" if scale < 0 else f"{order}i2")
    width = 4 * count + analog
    frames = held = len(body) // (width * word.itemsize)
    words = np.frombuffer(body, word, held * width).reshape(held, width)
    stated = last - first + 1
    # The header counts in 16 bits; a longer take runs up to the padding of its last block.
    if last == _LAST_COUNTABLE or stated <= 0 or held - stated > _LAST_COUNTABLE:
        while frames > max(held - _BLOCK, 0) and not words[frames - 1].any():
            frames -= 1
        stated = frames
    frames = min(frames, stated)
    check_count(frames, MAX_FRAMES, "frames")

    positions = np.empty((frames, count, 3), np.float32)
    for at in range(0, frames, 4096):
        raw = words[at : min(at + 4096, frames), : 4 * count].reshape(-1, count, 4)
        values = _floats(raw, machine) if scale < 0 else raw * np.float32(scale)
        # The fourth word is the residual, which is negative for a hidden marker.
        positions[at : at + 4096] = np.where(values[..., 3:] < 0, np.nan, values[..., :3])
    names = labels + [f"marker {index + 1}" for index in range(len(labels), count)]
    unit = METRES.get("".join(texts.get("UNITS", [])).lower())
    return points(names, positions, round(rate, 4), unit=unit, notes=miscount(stated, frames))


def _floats(words: NDArray[np.uint32], machine: int) -> Floats:
    words = words.astype(np.uint32)
    if machine != _DEC:
        return words.view(np.float32)
    # A VAX float is an IEEE one with its halves swapped and an exponent greater by two.
    return (words << 16 | words >> 16).view(np.float32) / np.float32(4)


def _point_texts(section: bytes, big_endian: bool) -> dict[str, list[str]]:
    """The POINT group's text parameters, each as a list of strings."""
    found: dict[tuple[int, str], list[str]] = {}
    at, point_group = 0, None
    while at + 4 < len(section) and section[at]:
        size, group = np.frombuffer(section, np.int8, 2, at).tolist()
        name = section[at + 2 : at + 2 + abs(size)].decode("latin-1").upper()
        at += 2 + abs(size)
        step = int.from_bytes(section[at : at + 2], "big" if big_endian else "little")
        record = section[at + 2 : at + step if step else None]
        if group < 0 and name == "POINT":
            point_group = -group
        elif group > 0 and record[:2] in (b"\xff\x01", b"\xff\x02") and len(record) > 3:
            length, count = record[2], record[3] if record[1] == 2 else 1
            text = record[2 + record[1] :][: length * count].decode("latin-1")
            found[group, name] = [
                text[i * length : (i + 1) * length].strip(" \0") for i in range(count)
            ]
        if not step:
            break
        at += step
    return {name: texts for (group, name), texts in found.items() if group == point_group}
