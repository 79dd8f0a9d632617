"""Made-up actors who walk, turn, sit down, knock, lift and throw in eight emotions, as BVH.

They fill the demo and give tests a ground truth. They prove mechanics, never accuracy on people.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpus.motion.synthetic.folder import write_corpus
    from corpus.motion.synthetic.mark import is_synthetic
    from corpus.motion.synthetic.style import EMOTIONS
    from corpus.motion.synthetic.takes import (
        ACTIONS,
        Take,
        clip,
        continuous,
        long_walk,
        repeated_trials,
    )
    from corpus.motion.synthetic.walking import Turn

__all__ = [
    "ACTIONS",
    "EMOTIONS",
    "Take",
    "Turn",
    "clip",
    "continuous",
    "is_synthetic",
    "long_walk",
    "repeated_trials",
    "write_corpus",
]


def __getattr__(name: str) -> object:
    """The generator loads at first use, so that importing `mark` does not bring in numpy."""
    for module in ("mark", "style", "walking", "takes", "folder") if name in __all__ else ():
        if name in (names := vars(import_module(f"{__name__}.{module}"))):
            return names[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
