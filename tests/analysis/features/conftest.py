"""A puppet with round measurements, so that every cue can be worked out on paper."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from analysis.features.sets import SETS
from corpus.motion.model import JOINT_NAMES, PARENTS, Joint, Motion, Part

# From each joint's parent, in metres: trunk 0.6, arm 0.3 + 0.3 + 0.2, leg 0.4 + 0.4 + 0.2.
SPINE = [(0, 1, 0), (0, 0.2, 0), (0, 0.2, 0), (0, 0.2, 0), (0, 0.1, 0), (0, 0.2, 0)]
ARM = np.array([(0.2, 0.2, 0), (0, -0.3, 0), (0, -0.3, 0), (0, -0.2, 0)])
LEG = np.array([(0.1, 0, 0), (0, -0.4, 0), (0, -0.4, 0), (0, 0, 0.2)])
OFFSETS = np.concatenate([SPINE, ARM, ARM * (-1, 1, 1), LEG, LEG * (-1, 1, 1)])
CARRIERS = [Joint[part.name.replace("HAND", "WRIST").replace("FOOT", "ANKLE")] for part in Part]


def _puppet(frames=30, rate=60.0, **turns):
    """`left_elbow_x=a` turns that joint about its X axis by `a` radians: a number or a track."""
    local = np.tile(np.eye(3), (len(Joint), frames, 1, 1))
    for name, angle in turns.items():
        vector = np.zeros((frames, 3))
        vector[:, "xyz".index(name[-1])] = angle
        local[JOINT_NAMES.index(name[:-2])] @= Rotation.from_rotvec(vector).as_matrix()
    positions = np.tile(OFFSETS[0], (len(Joint), frames, 1))
    for joint, parent in list(enumerate(PARENTS))[1:]:
        positions[joint] = positions[parent] + local[parent] @ OFFSETS[joint]
        local[joint] = local[parent] @ local[joint]
    return Motion(
        np.ascontiguousarray(positions.swapaxes(0, 1), np.float32),
        np.ascontiguousarray(local[CARRIERS].swapaxes(0, 1), np.float32),
        rate,
        np.ones((frames, len(Joint)), bool),
        np.ones(len(Part), bool),
    )


def _dance(seed, rate=60.0, seconds=4):
    """Every joint swings about every axis, at up to 2 Hz."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate) + 1) / rate
    turns = {}
    for index, joint in enumerate(JOINT_NAMES):
        size = 0.15 if index <= Joint.HEAD else 0.5
        for axis in "xyz":
            hertz, phase = random.uniform(0.3, 2), random.uniform(0, 2 * np.pi)
            turns[f"{joint}_{axis}"] = size * np.sin(2 * np.pi * hertz * time + phase)
    return _puppet(len(time), rate, **turns)


def _measure(motion, sets=("mlbns", "whole-body")):
    return {
        name: value
        for each in map(SETS.get, sets)
        for name, value in zip(each.names, each.compute(motion), strict=True)
    }


@pytest.fixture(scope="session")
def puppet():
    return _puppet


@pytest.fixture(scope="session")
def dance():
    return _dance


@pytest.fixture(scope="session")
def measure():
    """A motion's features by name: the 130 of MLBNS, unless other sets are named."""
    return _measure
