"""Finding the canonical joints in a file's skeleton, or asking a person where that is unsure."""

from corpus.motion.mapping.layout import ASKED_JOINTS, REQUIRED_JOINTS, UnsureMapping

__all__ = ["ASKED_JOINTS", "REQUIRED_JOINTS", "UnsureMapping"]
