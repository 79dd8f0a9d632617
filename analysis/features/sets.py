"""The feature sets. Importing this loads no numerical library; the first `compute` does."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from analysis.features.bernhardt import BERNHARDT
from analysis.features.catalogue import MLBNS, WHOLE_BODY, Feature
from analysis.features.extended import EXTENDED
from analysis.features.temporal import TEMPORAL

if TYPE_CHECKING:
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import NDArray

    from corpus.motion.model import Motion

__all__ = ["SETS", "Feature", "FeatureSet"]


@dataclass(frozen=True)
class FeatureSet:
    name: str
    summary: str
    version: int  # goes up whenever any motion's values would change
    features: tuple[Feature, ...] = field(repr=False)
    module: str = ""  # with a `compute` of its own, for measures that the extractor lacks

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    def compute(self, motion: Motion) -> NDArray[np.float64]:
        """One value a feature, in the order of `names`; NaN where the motion cannot give one."""
        return self._extractor(motion)

    @cached_property
    def _extractor(self) -> Callable[[Motion], NDArray[np.float64]]:
        from analysis.features.extraction import Extractor

        return import_module(self.module).compute if self.module else Extractor(self.features)


SETS: dict[str, FeatureSet] = {
    each.name: each
    for each in (
        FeatureSet("mlbns", "Fourati's multi-level notation", 1, MLBNS),
        FeatureSet("whole-body", "The box around the whole body", 1, WHOLE_BODY),
        FeatureSet("temporal", "The shape in time of five end effectors' paths", 1, TEMPORAL),
        FeatureSet("extended", "Percentiles, rhythm, coordination, travel and gait", 2, EXTENDED),
        FeatureSet(
            "bernhardt",
            "Joint kinematics over an action and its primitives",
            1,
            BERNHARDT,
            "analysis.features.channels",
        ),
    )
}
