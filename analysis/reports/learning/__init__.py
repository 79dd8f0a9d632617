"""The classifier analyses. Each is a module whose `report(clips, options, progress)` does it.

Importing this loads no numerical library.
"""

from dataclasses import dataclass, field
from typing import Any

from analysis.learning.methods import METHODS

GROUPINGS = ("actor", "action", "scenario", "take")
LABELS = ("intended", "perceived")
LIMITS = {"trees": (1, 5000), "repeats": (2, 9999), "seed": (0, 2**31 - 1)}
COMMON = ("actions", "group_by", "labels", "study")


@dataclass(frozen=True)
class Options:
    """All that an analysis can be told. Each takes `COMMON` and the keys of its `defaults`."""

    actions: list[str] = field(default_factory=list)  # none stands for all
    group_by: str = ""  # one of GROUPINGS; by default the first that can split the clips
    labels: str = "intended"
    study: int | None = None  # whose raters' perception is wanted
    method: str = "auto"
    features: str = "mlbns"
    trees: int = 500
    seed: int = 0
    repeats: int = 0
    action_groups: dict[str, list[str]] = field(default_factory=dict)
    thesis: bool = False
    name: str = ""


@dataclass(frozen=True)
class Kind:
    title: str
    question: str
    module: str
    defaults: dict[str, Any]
    sets: tuple[str, ...] = ()  # the feature sets, where no option chooses them
    needs_study: bool = False

    def feature_sets(self, options: Options) -> tuple[str, ...]:
        if "method" in self.defaults:
            return METHODS[options.method].feature_sets
        return self.sets or (options.features,)


_METHOD = {"method": "auto", "trees": 500, "seed": 0}
_FOREST = {"features": "mlbns", "trees": 500, "seed": 0}
# Where dozens of forests are compared or averaged, each can be smaller.
_FORESTS = {**_FOREST, "trees": 200}

ANALYSES = {
    "recognition": Kind(
        "Recognition", "How well is a stranger's emotion recognised?", "recognition", _METHOD
    ),
    "model": Kind(
        "Saved model",
        "Train a model that labels new recordings, with calibrated probabilities.",
        "training",
        {**_METHOD, "name": ""},
    ),
    "actions": Kind(
        "Forests by action",
        "In which actions do emotions show best?",
        "actions",
        {**_FOREST, "action_groups": {}},
    ),
    "importance": Kind(
        "Feature importance", "Which features does a forest lean on?", "importance", _FOREST
    ),
    "selection": Kind(
        "Feature selection",
        "How few features are enough, and do the actions agree on them?",
        "selection",
        {**_FORESTS, "action_groups": {}, "thesis": False, "repeats": 20},
    ),
    "levels": Kind(
        "Description levels",
        "What do body parts, directions, posture and temporal profiles each contribute?",
        "levels",
        {"trees": 200, "seed": 0},
        sets=("mlbns", "whole-body", "temporal"),
    ),
    "profiles": Kind(
        "Emotion profiles", "How does each emotion move?", "profiles", {"features": "mlbns"}
    ),
    "rules": Kind(
        "Decision rules",
        "Which readable rules tell the emotions apart?",
        "rules",
        {**_FORESTS, "action_groups": {}},
    ),
    "pca": Kind(
        "Principal components",
        "Do the clips cluster by emotion, by actor or by action?",
        "components",
        {"features": "mlbns"},
    ),
    "data-selection": Kind(
        "Data selection",
        "Does it help to drop the portrayals that forest and raters both missed?",
        "data_selection",
        _FORESTS,
        needs_study=True,
    ),
    "trees": Kind(
        "Number of trees",
        "How large must a forest be?",
        "tree_count",
        {**_FOREST, "trees": 1000, "repeats": 10},
    ),
    "permutation": Kind(
        "Permutation test",
        "What does a method score when it is trained on shuffled labels?",
        "permutation",
        {"method": "forest", "trees": 100, "seed": 0, "repeats": 99},
    ),
}
