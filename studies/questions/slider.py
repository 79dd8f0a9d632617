"""A line between two opposites. It starts unset, so that leaving it alone is no answer."""

from typing import Literal

from studies.questions.base import Scale


class Slider(Scale):
    NAME = "Slider"
    POINTS = range(101)
    type: Literal["slider"] = "slider"
