"""`auto`: our best recogniser of actors that it never saw. See docs/recognition.md."""

from analysis.learning.auto.blend import Auto

# Their tables, side by side in this order, are the recogniser's input.
FEATURE_SETS = ("mlbns", "extended")


def make_auto(seed: int = 0) -> Auto:
    return Auto(seed)
