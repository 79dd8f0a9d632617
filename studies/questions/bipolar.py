"""A five-point scale between two opposites (Fourati 8.2.7)."""

from typing import Literal

from studies.questions.base import Scale


class Bipolar(Scale):
    NAME = "Bipolar scale"
    POINTS = range(1, 6)
    type: Literal["bipolar"] = "bipolar"
