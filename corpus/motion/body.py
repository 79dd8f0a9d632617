"""The one way from any format's `Capture` to the canonical `Motion`."""

import math
from dataclasses import replace

import numpy as np

from corpus.motion import checks, gaps, held
from corpus.motion.capture import Capture, Floats
from corpus.motion.limits import MAX_FRAMES, MAX_POSITIONS, MAX_RATE, MIN_RATE, check_count
from corpus.motion.mapping.by_name import by_name
from corpus.motion.mapping.choosing import Answers, choose, too_little
from corpus.motion.mapping.figure import Figure
from corpus.motion.mapping.layout import ARM, both
from corpus.motion.markers.centres import RECOGNISED, estimate
from corpus.motion.model import Joint, Motion, MotionError, Note, Part
from corpus.motion.placing import place
from corpus.motion.recipes import follow, from_points
from corpus.motion.rigs import from_rig
from corpus.motion.rotations import FORWARD
from corpus.motion.standins import complete

_SAMPLE = 32  # frames on which the mapping, unit and axes are decided
_NEEDED = [Joint[name.upper()] for name in ("pelvis", "spine", "chest", "neck", *both(*ARM))]


def to_motion(capture: Capture, mapping_for: Answers | None = None) -> Motion:
    check_count(capture.frames, MAX_FRAMES, "frames")
    if capture.frames < 2:
        content = "a single pose" if capture.frames else "no frames"
        raise MotionError(f"the file holds {content}, not a movement")
    if not MIN_RATE <= capture.rate <= MAX_RATE:
        raise MotionError(
            f"the frame rate must lie between {MIN_RATE:g} and {MAX_RATE:,g} a second"
        )
    check_count(capture.frames * len(capture.skeleton.names), MAX_POSITIONS, "joint positions")

    sample = _sample(capture)
    loose = capture.skeleton.rest is None
    if loose and (joints := estimate(capture, sample)):
        figure = Figure(replace(by_name(joints.skeleton), note=RECOGNISED), _sample(joints))
        if figure.layout.has(*both(*ARM)) and figure.human:
            return _build(joints, figure)
    return _build(capture, choose(capture, sample, mapping_for))


def _build(capture: Capture, figure: Figure) -> Motion:
    placement = place(capture, figure)
    loose = capture.skeleton.rest is None
    recipe = from_points(figure.layout, figure.sample) if loose else from_rig(figure, placement)
    points, orientations = follow(recipe, capture, placement)
    notes = [*capture.notes, figure.layout.note, *placement.notes]

    posed, blended, reference_notes = gaps.find_reference(points, capture.rate)
    notes += reference_notes
    points = _without_reference(points, posed, blended)
    present, measured, gap_notes = gaps.fill(points, capture.rate)
    if not present[_NEEDED].all():
        raise too_little(gaps.spoken(~present & np.isin(range(len(present)), _NEEDED)))
    if orientations is None:
        orientations = np.empty((len(points), len(Part), 3, 3), np.float32)
        oriented = np.zeros(len(Part), np.bool_)
    else:
        orientations = _without_reference(orientations, posed, blended)
        oriented = gaps.fill_orientations(orientations)
    if not (present.all() and oriented.all()):
        stature = figure.stature * placement.scale
        oriented = complete(points, present, orientations, oriented, stature)
    if not (present := present[: len(Joint)]).all():
        notes.append(Note("absent", f"The file does not give {gaps.spoken(~present)}."))

    positions = np.ascontiguousarray(points[:, : len(Joint)])
    if not max(positions.max(), -positions.min()) < 1e5:
        raise MotionError("some positions lie more than 100 km away")
    measured = np.ascontiguousarray(measured[:, : len(Joint)])
    motion = Motion(positions, orientations, float(capture.rate), measured, oriented)
    notes += [_facing(motion), *gap_notes, *held.unmark(motion)]
    notes += checks.opening_t_pose(motion) + checks.faults(motion, figure.lengths * placement.scale)
    return replace(motion, notes=tuple(notes))


def _without_reference(values: Floats, posed: int, blended: int) -> Floats:
    values[posed : posed + blended] = values[posed + blended]
    return values[posed:]


def _sample(capture: Capture) -> Floats:
    """Frames from all over the take, but not the first, which may be a reference pose."""
    count = min(_SAMPLE if capture.skeleton.rest is not None else 8 * _SAMPLE, capture.frames - 1)
    return capture.pose(1 + np.arange(count) * (capture.frames - 1) // count)


def _facing(motion: Motion) -> Note:
    x, _, z = motion.orientations[0, Part.PELVIS, :, FORWARD].tolist()
    angle = round(math.degrees(math.atan2(x, z)))
    turn = f"{abs(angle)}° to the {'left' if angle > 0 else 'right'} of " if angle else ""
    return Note("facing", f"The actor starts facing {turn}+Z, and was not turned.")
