"""Made-up actors who walk, turn, sit down, knock, lift and throw in eight emotions, as BVH.

They fill the demo and give tests a ground truth. They prove mechanics, never accuracy on people.
"""

from corpus.motion.synthetic.folder import write_corpus
from corpus.motion.synthetic.mark import is_synthetic
from corpus.motion.synthetic.style import EMOTIONS
from corpus.motion.synthetic.takes import ACTIONS, Take, clip, long_walk, repeated_trials
from corpus.motion.synthetic.walking import Turn

__all__ = [
    "ACTIONS",
    "EMOTIONS",
    "Take",
    "Turn",
    "clip",
    "is_synthetic",
    "long_walk",
    "repeated_trials",
    "write_corpus",
]
