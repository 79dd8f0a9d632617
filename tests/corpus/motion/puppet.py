"""A body whose every position and orientation is known, posed with scipy rather than our code."""

import numpy as np
from scipy.spatial.transform import Rotation

from corpus.motion.model import Joint

RATE = 60


def _bones():
    """Name: parent, and the offset from it while standing with the arms hanging."""
    bones = {
        "Hips": (None, (0, 0, 0)),
        "Spine": ("Hips", (0, 0.18, 0)),
        "Chest": ("Spine", (0, 0.18, 0)),
        "Neck": ("Chest", (0, 0.18, 0)),
        "Head": ("Neck", (0, 0.09, 0)),
        "Head.": ("Head", (0, 0.17, 0)),
    }
    for side, x in (("Left", 1), ("Right", -1)):
        bones |= {
            f"{side}Arm": ("Chest", (0.18 * x, 0.13, 0)),
            f"{side}ForeArm": (f"{side}Arm", (0, -0.29, 0)),
            f"{side}Hand": (f"{side}ForeArm", (0, -0.24, 0)),
            f"{side}Hand.": (f"{side}Hand", (0, -0.18, 0)),
        }
    for side, x in (("Left", 1), ("Right", -1)):
        bones |= {
            f"{side}UpLeg": ("Hips", (0.09 * x, 0, 0)),
            f"{side}Leg": (f"{side}UpLeg", (0, -0.42, 0)),
            f"{side}Foot": (f"{side}Leg", (0, -0.41, 0)),
            f"{side}Foot.": (f"{side}Foot", (0, -0.07, 0.19)),
        }
    return bones


BONES = _bones()  # in the order of `Joint`; a name that ends in a dot is a tip
PARTS = ("Hips", "Chest", "Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot")
LIMB_JOINTS = [joint for joint in Joint if joint >= 6 and joint.name[-4:] not in ("HAND", "_TOE")]


class Take:
    """A walk along +Z. `hold` fixes some joints' angles: degrees about X, then Y, then Z."""

    def __init__(self, frames=90, seed=0, rate=RATE, **hold):
        self.frames, self.rate = frames, rate
        random = np.random.default_rng(seed)
        time = np.arange(frames) / rate
        self.turns, self.at = {}, {}
        for name, (parent, offset) in BONES.items():
            stride = np.sin(6 * time + np.pi * name.startswith("Right"))
            angles = 3 * np.sin(time[:, None] * random.uniform(2, 6, 3) + random.uniform(0, 6, 3))
            if name.endswith("UpLeg"):
                angles[:, 0] -= 10 + 15 * stride
            elif name.endswith("Leg"):
                angles[:, 0] += 20 + 15 * stride
            elif name.endswith("Foot"):
                angles[:, 0] -= 10
            elif name.endswith("ForeArm"):
                angles[:, 0] -= 30 - 10 * stride
            if name in hold or name.endswith("."):
                angles[:] = hold.get(name, 0)
            own = Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
            if parent:
                self.turns[name] = self.turns[parent] @ own
                self.at[name] = self.at[parent] + self.turns[parent] @ offset
            else:
                self.turns[name] = own
                self.at[name] = np.stack([0.3 + 0 * time, 0.88 + 0 * time, time], 1)
        self.positions = np.stack(list(self.at.values()), 1)
        self.orientations = np.stack([self.turns[name] for name in PARTS], 1)

    def markers(self):
        """Plug-in Gait's markers, in metres."""
        places = {
            "C7": ("Chest", 0, 0.2, -0.05),
            "CLAV": ("Chest", 0, 0.15, 0.07),
            "STRN": ("Chest", 0, 0, 0.1),
            "T10": ("Chest", 0, 0, -0.1),
        }
        for side, x in (("Left", 1), ("Right", -1)):
            for label, (bone, out, up, forward) in {
                "FHD": ("Head", 0.06, 0.075, 0.1),
                "BHD": ("Head", 0.06, 0.075, -0.06),
                "SHO": (f"{side}Arm", 0, 0.04, 0),
                "ELB": (f"{side}ForeArm", 0.035, 0, 0),
                "WRA": (f"{side}Hand", 0, 0, 0.04),
                "WRB": (f"{side}Hand", 0, 0, -0.04),
                "FIN": (f"{side}Hand", 0, -0.08, 0),
                "ASI": ("Hips", 0.12, 0.08, 0.06),
                "PSI": ("Hips", 0.05, 0.1, -0.13),
                "KNE": (f"{side}Leg", 0.055, 0, 0),
                "ANK": (f"{side}Foot", 0.04, 0, 0),
                "HEE": (f"{side}Foot", 0, -0.05, -0.06),
                "TOE": (f"{side}Foot", 0, -0.05, 0.13),
            }.items():
                places[side[0] + label] = (bone, out * x, up, forward)
        return {
            label: self.at[bone] + self.turns[bone] @ offset
            for label, (bone, *offset) in places.items()
        }

    def joints(self):
        return {name: at for name, at in self.at.items() if not name.endswith(".")}


def kinds(motion):
    return {note.kind for note in motion.notes}


def texts(motion):
    return " ".join(note.text for note in motion.notes)


def degrees_apart(a, b):
    """The angle between rotations."""
    return np.degrees(np.arccos(((np.einsum("...ij,...ij->...", a, b) - 1) / 2).clip(-1, 1)))
