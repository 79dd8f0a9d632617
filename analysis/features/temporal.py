"""The 160 temporal-profile features (Fourati 9.6, after Castellano et al. 2008)."""

from analysis.features.catalogue import Feature, Statistic, feature
from analysis.features.cues import Cue

# In the order in which `profiles.profile` gives them.
PROFILE = {
    "InitialSlope": Statistic("Slope from the start to the first peak of {}.", "{}/s"),
    "FinalSlope": Statistic("Slope from the last peak to the end of {}.", "{}/s"),
    "PeakRise": Statistic("Slope up to the main peak of {}, from the trough before.", "{}/s"),
    "PeakFall": Statistic("Slope down from the main peak of {}, to the trough after.", "{}/s"),
    "Max": Statistic("Highest value of {}."),
    "Impulsiveness": Statistic("Highest value of {}, over its main peak's duration.", "{}/s"),
    "PeakRatio": Statistic("Highest value of {}, over its second highest peak.", "ratio"),
    "PeakShare": Statistic("Share of the clip taken by the main peak of {}.", "share of clip"),
    "Mean": Statistic("Mean of {}."),
    "MeanToMax": Statistic("Mean of {}, over its highest value.", "ratio"),
    "Peaks": Statistic("Number of peaks of {}.", "count"),
    "PeaksBefore": Statistic("Number of peaks of {} before the main one.", "count"),
    "Centroid": Statistic("Mean time since the clip began, weighted by {}.", "s"),
    "PeakToCentroid": Statistic("Time between the main peak and the centroid of {}.", "s"),
    "Symmetry": Statistic(
        "Difference between the sums of {} in the clip's two halves, over the whole sum.", "ratio"
    ),
    "Shift": Statistic(
        "Time after the main peak of {} less the time before it, over the clip's.", "ratio"
    ),
}

# Name, body, joint, how it is called, and the chain of bones whose length is its reach.
_ARM, _LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")
_EFFECTORS = (
    ("Head", "head", "head_top", "top of the head", ()),
    ("Lhand", "arms", "left_wrist", "left wrist", _ARM),
    ("Rhand", "arms", "right_wrist", "right wrist", _ARM),
    ("Lfoot", "lower-body", "left_ankle", "left ankle", _LEG),
    ("Rfoot", "lower-body", "right_ankle", "right ankle", _LEG),
)


def _profiles(
    name: str, body: str, joint: str, called: str, limb: tuple[str, ...]
) -> list[Feature]:
    side = joint.split("_")[0]
    chain = [f"{side}_{link}" for link in limb] or ["pelvis", "neck", "head", "head_top"]
    cues = {
        "Trajectory": Cue(
            f"the distance from the pelvis to the {called}",
            lambda b: b.distance("pelvis", joint) / b.length(*chain),
        ),
        "Energy": Cue(
            f"the kinetic energy of a unit mass at the {called}",
            lambda b: (b.speed(joint)[0] / b.length(*chain)) ** 2 / 2,
            "(reach/s)²",
            smoothed=True,
        ),
    }
    return [
        feature(f"{key}-{kind}-{name}", ("local", body, "3d"), cue, key, taken)
        for kind, cue in cues.items()
        for key, taken in PROFILE.items()
    ]


TEMPORAL = tuple(each for effector in _EFFECTORS for each in _profiles(*effector))
