import numpy as np

from studies.avatar.proportions import FINGERS
from studies.avatar.props import table
from studies.avatar.retargeting import retarget


def test_a_table_stands_clear_of_a_hand_that_hangs_in_front(pose):
    reaching = {f"right_{joint}": (0, -0.6, 1) for joint in ("elbow", "wrist", "hand")}
    hanging = {f"left_{joint}": (0, -1, 0.5) for joint in ("elbow", "wrist", "hand")}
    body = retarget(pose(**reaching, **hanging))
    idle, working = body.positions[0, FINGERS, 2]
    middle = np.mean([patch.placement[2, 3] for patch in table(body, 0.9)])
    assert idle < middle - 0.3 < working
