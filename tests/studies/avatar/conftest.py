from dataclasses import replace

import numpy as np
import pytest

from corpus.motion import synthetic
from corpus.motion.model import Joint, Motion, Part
from corpus.motion.reading import read_file
from studies.avatar.proportions import ANKLES, BONES, HIPS, KNEES, PARENT, REST, SHOULDERS


@pytest.fixture(scope="session")
def perform(tmp_path_factory):
    """Call it with a synthetic take, or with the arguments of one, for its motion."""
    path = tmp_path_factory.mktemp("takes") / "take.bvh"

    def read(take, *arguments, **options):
        if isinstance(take, str):
            take = synthetic.clip(take, *arguments, **options)
        path.write_text(take.bvh)
        return read_file(path)

    return read


@pytest.fixture(scope="session")
def pose():
    """Call it for someone who stands still facing +Z, with bones named by joint pointed anew."""

    def stand(seconds=1.0, rate=30.0, path=lambda time: (0, 0, 0), **directions):
        bones = REST - REST[PARENT]
        for name, direction in directions.items():
            joint = Joint[name.upper()]
            bones[joint] = np.array(direction) / np.linalg.norm(direction) * BONES[joint]
        joints = REST.copy()
        for joint in range(1, len(Joint)):
            joints[joint] = joints[PARENT[joint]] + bones[joint]
        frames = round(seconds * rate)
        moves = np.array([path(frame / rate) for frame in range(frames)])
        return Motion(
            positions=(joints + moves[:, None]).astype(np.float32),
            orientations=np.tile(np.eye(3, dtype=np.float32), (frames, len(Part), 1, 1)),
            rate=rate,
            measured=np.ones((frames, len(Joint)), bool),
            oriented=np.ones(len(Part), bool),
        )

    return stand


@pytest.fixture(scope="session")
def rebuild():
    """Call it for the same joint angles on a body of another size and build."""

    def scale(motion, size=1.0, legs=1.0, arms=1.0, shoulders=1.0, hips=1.0):
        bones = motion.positions - motion.positions[:, PARENT]
        bones[:, [*KNEES, *ANKLES]] *= legs
        bones[:, [*SHOULDERS + 1, *SHOULDERS + 2, *SHOULDERS + 3]] *= arms
        bones[:, HIPS] *= hips
        left = motion.orientations[:, None, Part.CHEST, :, 0]
        bones[:, SHOULDERS] += (
            (shoulders - 1) * left * (bones[:, SHOULDERS] * left).sum(-1)[..., None]
        )
        joints = motion.positions * legs
        for joint in range(1, len(Joint)):
            joints[:, joint] = joints[:, PARENT[joint]] + bones[:, joint]
        return replace(motion, positions=joints * np.float32(size))

    return scale


@pytest.fixture(scope="session")
def arms_up():
    return {
        f"{side}_{joint}": (0, 1, 0)
        for side in ("left", "right")
        for joint in ("elbow", "wrist", "hand")
    }
