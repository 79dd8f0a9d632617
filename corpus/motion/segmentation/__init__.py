"""Long takes cut into clips: straight stretches and turns, gait cycles, repeated trials."""

from collections.abc import Callable

from corpus.motion.model import Motion
from corpus.motion.segmentation.energies import energy
from corpus.motion.segmentation.gait import cycles
from corpus.motion.segmentation.repetition import trials
from corpus.motion.segmentation.spans import Span
from corpus.motion.segmentation.turning import turns

# Each gives spans in order, which lie within the motion and do not overlap.
METHODS: dict[str, Callable[[Motion], list[Span]]] = {
    "turns": turns,
    "cycles": cycles,
    "trials": trials,
}

__all__ = ["METHODS", "Span", "energy"]
