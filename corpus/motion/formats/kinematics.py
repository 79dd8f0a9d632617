"""Forward kinematics for the formats that store joint angles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.motion.capture import Floats, Frames
from corpus.motion.compiling import compiled

SHIFT, TURN = 0, 3  # add the axis: 0, 1 or 2
FIXED = -1

# Taylor series of sin(pi t) / t and cos(pi t) in t squared, good to 1e-7 for |t| <= 1/2.
_TERMS = np.cumprod(np.pi / np.arange(1, 13)) * np.tile([1, -1, -1, 1], 3)
_S0, _C1, _S1, _C2, _S2, _C3, _S3, _C4, _S4, _C5, _S5, _C6 = _TERMS.astype(np.float32)
_ONE, _HALF, _PER_DEGREE = np.float32(1), np.float32(0.5), np.float32(1 / 360)


class Step(NamedTuple):
    """A shift along, or a turn in degrees about, one of a node's own axes."""

    kind: int
    column: int  # of the frames' values, or FIXED
    amount: float = 0.0  # where it is fixed


def shifts(offset: Sequence[float]) -> list[Step]:
    return [Step(SHIFT + axis, FIXED, amount) for axis, amount in enumerate(offset) if amount]


class Linkage:
    """For each node, the steps that lead from its parent's frame to its own."""

    def __init__(self, parents: Sequence[int], steps: Sequence[Sequence[Step]]) -> None:
        table = np.array([step for own in steps for step in own], np.float64).reshape(-1, 3)
        self._parents = np.array(parents, np.int64)
        self._starts = np.cumsum([0, *map(len, steps)], dtype=np.int64)
        self._steps = np.ascontiguousarray(table[:, :2], np.int64)
        self._amounts = table[:, 2].astype(np.float32)

    def pose(self, values: Floats, frames: Frames) -> Floats:
        """As `Capture.pose`, from the values (frames, columns) of the channels."""
        columns = np.array(values[frames].T, order="C")
        out = np.empty((len(self._parents), 12, columns.shape[1]), np.float32)
        scratch = np.empty((3, columns.shape[1]), np.float32)
        _pose(columns, self._parents, self._starts, self._steps, self._amounts, scratch, out)
        return out.reshape(len(out), 4, 3, -1)


@compiled
def _pose(
    columns: Floats,
    parents: NDArray[np.int64],
    starts: NDArray[np.int64],
    steps: NDArray[np.int64],
    amounts: Floats,
    scratch: Floats,
    out: Floats,
) -> None:
    """Every inner loop runs over frames, without calls, so that it compiles to vector code."""
    frames = columns.shape[1]
    fixed, sines, cosines = scratch[0], scratch[1], scratch[2]
    for node in range(len(parents)):
        for row in range(12):
            own, above = out[node, row], out[parents[node], row]
            if parents[node] >= 0:
                for f in range(frames):
                    own[f] = above[f]
            else:
                for f in range(frames):
                    own[f] = row % 4 == 3
        for step in range(starts[node], starts[node + 1]):
            kind, column = steps[step, 0], steps[step, 1]
            if column == FIXED:
                for f in range(frames):
                    fixed[f] = amounts[step]
            amount = fixed if column == FIXED else columns[column]
            if kind < TURN:
                for c in range(3):
                    position, axis = out[node, c], out[node, 3 + 3 * kind + c]
                    for f in range(frames):
                        position[f] += axis[f] * amount[f]
                continue
            for f in range(frames):
                t = amount[f] * _PER_DEGREE
                t -= np.floor(t + _HALF)
                q = t * t
                sine = t * (_S0 + q * (_S1 + q * (_S2 + q * (_S3 + q * (_S4 + q * _S5)))))
                cosine = _ONE + q * (_C1 + q * (_C2 + q * (_C3 + q * (_C4 + q * (_C5 + q * _C6)))))
                sines[f], cosines[f] = (sine + sine) * cosine, _ONE - (sine + sine) * sine
            for c in range(3):
                first = out[node, 3 + 3 * ((kind + 1) % 3) + c]
                second = out[node, 3 + 3 * ((kind + 2) % 3) + c]
                for f in range(frames):
                    a, b = first[f], second[f]
                    first[f] = a * cosines[f] + b * sines[f]
                    second[f] = b * cosines[f] - a * sines[f]
