"""Finding the canonical joints by what rigs and pose estimators call them."""

from functools import lru_cache

from corpus.motion.capture import Skeleton
from corpus.motion.mapping.layout import ARM, LEG, Layout
from corpus.motion.model import Note
from corpus.motion.names import SIDES, parse

# Best name first. A bone's name stands for the joint at its start. "Shoulder" is the collar bone
# in rigs that also have an "arm", and "leg" is the shin unless something else is.
_LIMBS = {
    "elbow": "elbow forearm farm larm lowerarm lowarm loarm armlower radius ulna elb ejc",
    "shoulder": "upperarm uparm uarm armupper humerus shldr bicep arm shoulder sho sjc",
    "wrist": "wrist hand wri wjc",
    "knee": "knee shin calf lowerleg lowleg loleg leglower tibia shank kjc leg",
    "hip": "upperleg upleg legupper thigh femur leg hip hjc",
    "ankle": "ankle foot talus ajc",
}
# A rig's extremities are found in its tree; these are for loose points.
_EXTREMITIES = {
    "hand": "handtip fingertip handend middle index hand",
    "toe": "toetip toeend bigtoe footindex toe toes toebase ball foot",
    "thumb": "thumb handthumb thumbtip",
    "heel": "heel",
    "ear": "ear",
}
_MIDLINE = {
    "pelvis": "pelvis hips hip spinebase hipcenter midhip root",
    "neck": "neck lowerneck necklower spineshoulder shouldercenter",
    "head": "head skull torsohead",
    "head_top": "headtop headtopend tophead headend vertex",
    "nose": "nose",
}
_BACK = "spine chest torso thorax ab abdomen lowerback upperback spinemid spinenavel spinechest l t"
_FILLERS = ("joint", "jnt", "bone", "bend", "def", "bip", "center", "centre", "position", "pos")


@lru_cache(maxsize=64)
def by_name(skeleton: Skeleton) -> Layout:
    """As many joints as the names give away, which may be none."""
    loose = skeleton.rest is None
    index: dict[tuple[str, str], list[int]] = {}
    names = parse(skeleton.names)
    stems = [name.stem.rstrip("0123456789") for name in names]
    for node, name in enumerate(names):
        index.setdefault((name.side, stems[node]), []).append(node)
    for node, name in enumerate(names):
        bare = stems[node]
        for filler in _FILLERS:
            bare = bare.removesuffix(filler).removeprefix(filler).strip("0123456789")
        if bare != stems[node]:
            index.setdefault((name.side, bare), []).append(node)

    nodes: dict[str, int] = {}

    def find(joint: str, side: str, wanted: str) -> None:
        found = [node for stem in wanted.split() for node in index.get((side, stem), ())]
        free = [node for node in found if node not in nodes.values()]
        if free:
            nodes[joint] = next((node for node in free if not on_midline(node)), free[0])

    def on_midline(node: int) -> bool:
        """Some rigs reach a limb through a link of the same name, which starts at its twin."""
        side, rest = names[node].side, skeleton.rest
        if rest is None or not side:
            return False
        twins = index.get((SIDES[1 - SIDES.index(side)], stems[node]), ())
        siblings = [twin for twin in twins if skeleton.parents[twin] == skeleton.parents[node]]
        return any((rest[twin] == rest[node]).all() for twin in siblings)

    for side in SIDES:
        for joint, wanted in (_LIMBS | _EXTREMITIES if loose else _LIMBS).items():
            find(f"{side}_{joint}", side, wanted)
        for limb in () if loose else (ARM, LEG):
            chain = [nodes[f"{side}_{joint}"] for joint in limb if f"{side}_{joint}" in nodes]
            if chain and [node for node in skeleton.path(chain[-1]) if node in chain] != chain:
                for joint in limb:
                    nodes.pop(f"{side}_{joint}", None)
    for joint, wanted in _MIDLINE.items():
        if loose or joint in ("pelvis", "head"):
            find(joint, "", wanted)
    back = [node for stem in _BACK.split() for node in index.get(("", stem), ())]
    note = Note("mapping", "The joints were recognised by their names.")
    return Layout(skeleton, nodes, note, tuple(sorted(set(back) - set(nodes.values()))))
