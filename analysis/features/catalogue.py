"""The features of MLBNS: cues crossed with measures, under the thesis's names (appendix E)."""

from dataclasses import dataclass, field
from typing import NamedTuple

from analysis.features.cues import CUES, Cue

POSTURE, CHANGE, DYNAMICS = "posture", "postural change", "movement dynamics"


class Statistic(NamedTuple):
    """What is taken of a cue. `{}` stands for the cue's definition, and for its unit."""

    wording: str
    unit: str = "{}"
    aspect: str = DYNAMICS


@dataclass(frozen=True)
class Feature:
    name: str
    level: str  # anatomical: global, body-part, semi-global or local
    body: str
    direction: str
    measure: str  # as the name begins
    aspect: str  # the thesis's third level: posture, postural change or movement dynamics
    unit: str
    definition: str
    cue: Cue = field(repr=False)
    statistic: str  # what is taken of the cue's track, by the name that the extractor knows


# Level, body and direction.
Tags = tuple[str, str, str]


def feature(name: str, tags: Tags, cue: Cue, statistic: str, taken: Statistic) -> Feature:
    described = (
        taken.unit.format(cue.unit).replace("/s/s", "/s²"),
        taken.wording.format(cue.definition),
    )
    return Feature(name, *tags, name.split("-")[0], taken.aspect, *described, cue, statistic)


STATISTICS = {
    "Peak": Statistic("Mean of the peaks of {}.", aspect=POSTURE),
    "Trough": Statistic("Mean of the troughs of {}.", aspect=POSTURE),
    "STD": Statistic("Standard deviation of {}.", aspect=CHANGE),
    "Speed": Statistic("Highest speed of {}.", "{}/s"),
    "Acc": Statistic("Highest acceleration of {}.", "{}/s²"),
    "Corr": Statistic("Pearson's correlation between {}.", "r"),
    "Occ": Statistic("Share of the frames in which {} is positive.", "share of frames", POSTURE),
}
_USUAL_STATISTIC = {"Post": "Peak", "SymOcc": "Occ", "CrossOcc": "Occ"}


def _features(tags: Tags, measures: str, name: str, cue: str, taken: str = "") -> list[Feature]:
    found = []
    for measure in measures.split():
        key = taken or _USUAL_STATISTIC.get(measure, measure)
        found.append(feature(f"{measure}-{name}", tags, CUES[cue], key, STATISTICS[key]))
    return found


def _cue(tags: Tags, name: str, cue: str) -> list[Feature]:
    """The usual four. The posture of a cue that has a side is taken from its size."""
    size = f"{cue}-size" if f"{cue}-size" in CUES else cue
    return _features(tags, "Post", name, size) + _features(tags, "STD Speed Acc", name, cue)


def _sagittal(level: str, body: str, part: str, cue: str) -> list[Feature]:
    tags = level, body, "sagittal"
    return [
        *_features(tags, "Post", f"Forward-{part}", f"{cue}-forward"),
        *_features(tags, "Post", f"Backward-{part}", f"{cue}-backward"),
        *_features(tags, "STD", f"Forward-{part}", f"{cue}-forward"),
        *_features(tags, "STD", f"Backward-{part}", f"{cue}-backward"),
        *_features(tags, "Speed Acc", f"Sagittal-{part}", f"{cue}-sagittal"),
    ]


def _limbs(body: str, part: str, cue: str) -> list[Feature]:
    lateral, vertical = ("body-part", body, "lateral"), ("body-part", body, "vertical-length")
    return [
        *_features(lateral, "Post", f"Outside-{part}", f"{cue}-outside"),
        *_features(lateral, "Post", f"Inside-{part}", f"{cue}-inside"),
        *_features(lateral, "STD Speed Acc", f"Lateral-{part}", f"{cue}-lateral"),
        *_sagittal("body-part", body, part, cue),
        *_features(vertical, "Post", f"Upward-{part}", f"{cue}-upward"),
        *_features(vertical, "Post", f"Downward-{part}", f"{cue}-downward"),
        *_features(vertical, "STD Speed Acc", f"Vertical-{part}", f"{cue}-vertical"),
    ]


def _coordination(pair: str, cue: str) -> list[Feature]:
    found = _features(("semi-global", "arms", "3d"), "SymOcc", f"ThreeD-{pair}", f"{cue}-symmetry")
    for direction in ("lateral", "vertical-length", "sagittal"):
        way = direction.removesuffix("-length")
        tags = "semi-global", "arms", direction
        found += _features(tags, "Corr", f"{way.title()}-{pair}", f"{cue}-paths-{way}")
    return found


def _flexion(body: str, part: str, cue: str, downward: str = "", upward: str = "") -> list[Feature]:
    tags = "local", body, "vertical-length"
    return [
        *_features(tags, "Post", f"Downward.Flexion-{part}", downward or cue),
        *(_features(tags, "Post", f"Upward.Flexion-{part}", upward) if upward else ()),
        *_features(tags, "STD Speed Acc", f"Flexion-{part}", cue),
    ]


MLBNS = (
    *_limbs("arms", "Arms", "arms"),
    *_limbs("lower-body", "LowerBody", "legs"),
    *_sagittal("body-part", "torso-head", "TorsoHead", "torso-head"),
    *_cue(("semi-global", "lower-body", "3d"), "ThreeD-Lfoot.Rfoot", "feet-apart"),
    *_cue(("semi-global", "arms", "3d"), "ThreeD-Lhand.RHand", "hands-apart"),
    *_cue(("semi-global", "arms", "3d"), "ThreeD-Lelbow.Relbow", "elbows-apart"),
    *_cue(("semi-global", "arms", "3d"), "ThreeD-Rhand.Head", "right-hand-head"),
    *_cue(("semi-global", "arms", "3d"), "ThreeD-Lhand.Head", "left-hand-head"),
    *_coordination("Lhand.RHand", "hands"),
    *_coordination("Lelbow.Relbow", "elbows"),
    *_features(("semi-global", "arms", "lateral"), "CrossOcc", "Lateral-Arms", "arms-crossing"),
    *_features(
        ("semi-global", "lower-body", "lateral"), "CrossOcc", "Lateral-Lfoot.Rfoot", "feet-crossing"
    ),
    *_cue(("local", "arms", "3d"), "ThreeD-Hands.Hips", "hands-extension"),
    *_cue(("local", "arms", "3d"), "ThreeD-Elbows.Hips", "elbows-extension"),
    *_cue(("local", "lower-body", "3d"), "ThreeD-Feet.Hips", "feet-extension"),
    *_cue(("local", "torso", "lateral"), "Lateral-Torso", "torso-lean"),
    *_cue(("local", "torso", "vertical-rotation"), "LRRotation-Torso", "torso-twist"),
    *_cue(("local", "head", "lateral"), "Lateral-Head", "head-lean"),
    *_cue(("local", "head", "vertical-rotation"), "LRRotation-Head", "head-twist"),
    *_flexion("arms", "Elbows", "elbows-flexion", "elbows-angular", "elbows-round"),
    *_flexion("head", "Head", "head-flexion", upward="head-raising"),
    *_flexion("torso", "Torso", "torso-flexion"),
    *_flexion("lower-body", "Knees", "knees-flexion"),
)

_LATERAL = "global", "whole-body", "lateral"
_VERTICAL = "global", "whole-body", "vertical-length"

WHOLE_BODY = (
    *_features(_LATERAL, "Post", "Outside-WholeBody", "whole-outside"),
    *_features(_LATERAL, "Post", "Inside-WholeBody", "whole-inside"),
    *_features(_LATERAL, "STD", "Outside-WholeBody", "whole-outside"),
    *_features(_LATERAL, "Speed Acc", "Lateral-WholeBody", "whole-outside"),
    *_sagittal("global", "whole-body", "WholeBody", "whole"),
    *_features(_VERTICAL, "Post", "Upward-WholeBody", "whole-vertical"),
    *_features(_VERTICAL, "Post", "Downward-WholeBody", "whole-vertical", "Trough"),
    *_features(_VERTICAL, "STD", "Upward-WholeBody", "whole-vertical"),
    *_features(_VERTICAL, "Speed Acc", "Vertical-WholeBody", "whole-vertical"),
)
