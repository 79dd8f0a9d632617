import numpy as np
import pytest

from corpus.motion import synthetic
from labs.errors import InputError
from studies.avatar.camera import headings, shoot
from studies.avatar.retargeting import retarget
from studies.avatar.staging import stage_action
from studies.avatar.style import Staging, Style

MOVING = ["follow", "translate", "steps"]


def track(body, camera, style=None):
    """The camera's places, and its bearings from the figure in degrees to the figure's right."""
    views = shoot(body, style or Style(), Staging(camera)).views
    eyes = -(views[:, None, :3, 3] @ views[:, :3, :3])[:, 0]
    away = eyes - body.positions[:, 0]
    return eyes, np.degrees(headings(body) - np.unwrap(np.arctan2(away[:, 0], away[:, 2])))


def test_angle_height_and_distance_are_as_set(pose):
    eyes, _ = track(pose(), "static", Style(angle=90, elevation=2, distance=5))
    assert eyes[0] == pytest.approx((-5, 2, 0), abs=1e-6)


@pytest.mark.parametrize("camera", MOVING)
def test_the_camera_takes_no_sway_or_bounce_and_keeps_its_distance(pose, camera):
    def lurch(time):
        return 0.05 * np.sin(5 * time), 0.03 * np.sin(10 * time), 1.3 * time

    eyes, _ = track(pose(8, path=lurch), camera)
    assert np.ptp(eyes[45:-45, 0]) < 0.005
    assert np.ptp(eyes[:, 1]) < 1e-6
    assert np.ptp(eyes[:, 2] - 1.3 * np.arange(240) / 30) < 0.01


def test_in_a_turn_the_viewpoint_is_kept_except_when_translating(perform):
    body = retarget(perform(synthetic.long_walk([180], straight=(4, 4))))
    first, last = slice(0, 60), slice(-60, None)
    for camera, turned in (("follow", 0), ("steps", 0), ("translate", 180)):
        _, bearings = track(body, camera)
        change = bearings[last].mean() - bearings[first].mean()
        assert (bearings[first].mean() + 180) % 360 - 180 == pytest.approx(30, abs=5)
        assert change == pytest.approx(turned, abs=15)


def test_auto_chooses_by_the_furthest_travel_in_any_order(perform):
    knock, walk = perform("knock"), perform("walk")
    assert stage_action([knock], Style()) == Staging("static")
    assert stage_action([knock, walk], Style()) == Staging("follow")
    assert stage_action([walk, knock], Style()) == Staging("follow")
    assert stage_action([], Style()) == Staging("static")


def test_staging_reads_no_further_than_it_must(perform):
    clips = iter([perform("walk"), "unread"])
    stage_action(clips, Style())
    assert stage_action(clips, Style(camera="steps")) == Staging("steps")
    assert list(clips) == ["unread"]


@pytest.mark.parametrize("action", ["knock", "lift", "sit down"])
@pytest.mark.parametrize("body", ["full", "upper"])
def test_a_further_similar_clip_changes_nothing(perform, action, body):
    clips = [perform(action, emotion, actor=1 + n) for n, emotion in enumerate(synthetic.EMOTIONS)]
    assert stage_action(clips[:5], Style(body=body)) == stage_action(clips, Style(body=body))


def test_a_static_camera_that_cannot_hold_the_action_names_one_that_can(perform, pose, arms_up):
    jump = pose(3, path=lambda time: (0, max(0, 0.6 - 4.9 * (time - 1.5) ** 2), 0), **arms_up)
    assert stage_action([jump], Style()).camera == "translate"
    for motion in (jump, perform(synthetic.long_walk(straight=(9, 9)))):
        with pytest.raises(InputError, match='choose the camera "follow"'):
            stage_action([motion], Style(camera="static"))


def test_props_appear_only_when_the_style_asks(perform):
    lift = [perform("lift")]
    assert stage_action(lift, Style(), "table").prop == ""
    assert stage_action(lift, Style(props=True), "table").prop == "table"
    with pytest.raises(InputError, match="one of door, table"):
        stage_action(lift, Style(props=True), "piano")
