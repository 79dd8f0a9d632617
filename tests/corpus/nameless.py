"""A take whose joints are only numbered, so that the lab must be asked."""

from corpus.motion.mapping import ASKED_JOINTS
from corpus.motion.model import JOINT_NAMES
from tests import factories
from tests.corpus.motion.exporters import csv
from tests.corpus.motion.puppet import BONES, Take

ANSWER = {joint: f"p{JOINT_NAMES.index(joint)}" for joint in ASKED_JOINTS if "toe" not in joint}


def import_nameless(lab, folder):
    folder.mkdir()
    numbers = {name: f"p{index}" for index, name in enumerate(BONES)}
    table = csv({numbers[name]: at for name, at in Take().joints().items()})
    (folder / "take.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    return factories.imported(lab, folder, "Nameless")
