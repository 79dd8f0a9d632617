"""These tests measure the decoded video, which is what a rater sees."""

import io
import tracemalloc
from dataclasses import replace

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from corpus.motion import synthetic
from corpus.motion.model import Joint, MotionError
from corpus.motion.reading import read_file
from corpus.video import VideoFacts, probe, to_image
from labs.errors import InputError
from studies.avatar.geometry import yaw
from studies.avatar.rendering import draw_frames, render_still, render_video
from studies.avatar.scene import Canvas, Scene
from studies.avatar.staging import stage_action
from studies.avatar.style import BODIES, CAMERAS, DISPLAYS, Staging, Style

SMALL = Style(width=640, height=360)


@pytest.fixture
def watch(tmp_path):
    def decode(*motions, style=SMALL, prop="", **changes):
        style = replace(style, **changes)
        render_video(motions, style, stage_action(motions, style, prop), tmp_path / "a.mp4")
        with av.open(str(tmp_path / "a.mp4")) as container:
            return np.array([to_image(frame) for frame in container.decode()], np.int16)

    return decode


def wood(frames):
    return frames[..., 0] - frames[..., 2] > 35


def extent(mask):
    """The first and the last row and column that are set."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return rows[0], rows[-1], columns[0], columns[-1]


def heights(frames):
    return np.array([extent(mask)[1] - extent(mask)[0] for mask in wood(frames)])


def touches_edge(masks):
    return bool(masks[..., [0, -1], :].any() or masks[..., [0, -1]].any())


def spots(frame):
    labels, count = ndimage.label(frame[..., 1] > 128)
    return np.array(ndimage.center_of_mass(labels > 0, labels, range(1, count + 1)))


def test_the_figure_has_one_size_whoever_acts_and_however_far_they_go(watch, pose, rebuild):
    standing = heights(watch(pose()))[0]
    assert 0.65 < standing / SMALL.height < 0.75
    for motion in (
        rebuild(pose(), size=0.7, legs=0.9),
        rebuild(pose(), size=1.2, legs=1.1),
        pose(3, path=lambda time: (0, 0, 3 * time)),
    ):
        assert heights(watch(motion)) == pytest.approx(standing, abs=2)
    sprint = pose(4, path=lambda time: (0, 0, 4 * np.clip(time - 1, 0, 2)))
    assert heights(watch(sprint)) == pytest.approx(standing, rel=0.07)
    assert heights(watch(pose(), distance=3.5))[0] == pytest.approx(standing, rel=0.06)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "changes", [{}, {"width": 240, "height": 426, "angle": 90}, {"distance": 3, "elevation": 4}]
)
def test_nothing_is_cropped(watch, pose, arms_up, body, changes):
    kick = {"left_knee": (0, 0.3, 1), "left_ankle": (0, 0.4, 1)}
    for motion in (
        pose(0.2, **arms_up),
        pose(0.2, **kick, **dict.fromkeys(arms_up, (0, 0, -1))),
        pose(2, path=lambda time: (0, max(0, 0.9 - 4.9 * (time - 1) ** 2), 0), **arms_up),
        pose(2, path=lambda time: (6 * np.clip(time - 0.5, 0, 1), 0, 0)),
    ):
        masks = wood(watch(motion, body=body, **changes))
        assert masks.any(axis=(1, 2)).all()
        assert not touches_edge(masks)


def test_left_is_not_mirrored_and_the_camera_is_to_the_figures_right(watch, pose):
    def reach(direction, **changes):
        arm = {f"left_{joint}": direction for joint in ("elbow", "wrist", "hand")}
        *_, left, right = extent(wood(watch(pose(0.1, **arm), **changes))[0])
        return (left + right) / 2 - SMALL.width / 2

    # Seen from the front, someone's left is on our right. Seen from their right, they face right.
    assert reach((1, 0, 0), angle=0) > 40
    assert reach((1, 0, 0), angle=180) < -40
    assert reach((0, 0, 1)) > 20


def test_a_limb_in_front_hides_what_is_behind_it(watch, pose):
    def chest(depth):
        arm = {"left_elbow": (0, -1, 2 * depth), "left_wrist": (-1, 0, 0), "left_hand": (-1, 0, 0)}
        return watch(pose(0.1, **arm), angle=0, style=Style())[0, 275:305, 625:655]

    assert np.abs(chest(1) - chest(0)).max() > 30
    assert np.abs(chest(-1) - chest(0)).max() < 12


@pytest.mark.parametrize("rate", [25, 59.94, 120])
def test_the_duration_is_true_and_the_rate_constant_from_zero(pose, tmp_path, rate):
    out = tmp_path / "a.mp4"
    assert render_video([pose(2, rate)], SMALL, Staging("static"), out) == 2
    assert probe(out) == VideoFacts(2, 640, 360, 30)
    with av.open(str(out)) as container:
        assert [frame.time for frame in container.decode()] == pytest.approx(np.arange(60) / 30)


def test_a_planted_foot_does_not_slide(watch, perform, rebuild):
    take = synthetic.clip("walk")
    source = rebuild(perform(take), size=0.8, legs=1.15)
    start = round((take.left_strikes[1] + 0.18) * source.rate)
    # From the left and above, the left foot is the lowest thing in the picture.
    style = Style(angle=-90, elevation=3, camera="static")
    masks = wood(watch(source.cut(start, start + 16), style=style))
    bottom = extent(masks[0])[1]
    toes = [extent(mask[bottom - 12 :])[2] for mask in masks]
    heads = [extent(mask[:260])[2] for mask in masks]
    assert np.ptp(heads) > 50
    assert np.ptp(toes) <= 1


@pytest.mark.parametrize("action", ["walk", "throw", "sit down"])
def test_two_builds_doing_one_motion_look_alike(watch, perform, rebuild, action):
    motion = perform(action, "pride")
    slight = watch(rebuild(motion, size=0.85, legs=0.92, arms=0.93, shoulders=0.85, hips=1.1))
    large = watch(rebuild(motion, size=1.15, legs=1.08, arms=1.07, shoulders=1.15, hips=0.9))
    shared = (wood(slight) & wood(large)).sum(axis=(1, 2))
    either = (wood(slight) | wood(large)).sum(axis=(1, 2))
    assert (shared / either).min() > 0.93
    assert np.abs(slight - large).mean() < 1


def test_where_and_which_way_a_clip_was_recorded_does_not_show(watch, perform):
    motion, turn = perform("knock").cut(0, 30), yaw(2.0).astype(np.float32)
    elsewhere = replace(
        motion, positions=motion.positions @ turn.T + 3.3, orientations=turn @ motion.orientations
    )
    assert (np.abs(watch(motion) - watch(elsewhere)) > 12).mean() < 0.002


def test_feet_stand_in_their_shadow_and_the_floor_shows_travel(watch, pose):
    frames = watch(pose(1, path=lambda time: (0, 0, 2 * time)))
    _, bottom, left, right = extent(wood(frames[0]))
    below = frames[0, bottom - 3 : bottom + 2, left:right]
    assert below[~wood(below)].min() < np.median(frames[0, bottom, :200]) - 50
    assert (np.abs(frames[0, 300:, :250] - frames[8, 300:, :250]) > 12).mean() > 0.01


def test_joined_trials_have_an_empty_break_between_them(watch, pose):
    frames = watch(pose(1), pose(0.5))
    assert list(wood(frames).any(axis=(1, 2))) == [True] * 30 + [False] * 12 + [True] * 15
    assert np.ptp(frames[30:42]) < 12


def test_point_lights_and_their_controls(watch, pose):
    motion = pose(1, path=lambda time: (0.3 * time, 0, 0), left_wrist=(1, 0, 0))
    plain, inverted, scrambled = (
        watch(motion, display=display, angle=0)
        for display in ("points", "points-inverted", "points-scrambled")
    )
    assert [len(spots(frames[0])) for frames in (plain, inverted, scrambled)] == [13] * 3
    assert spots(inverted[0, ::-1]).mean(axis=0) == pytest.approx(
        spots(plain[0]).mean(axis=0), abs=0.3
    )
    assert ((plain[0] > 128) & (scrambled[0] > 128)).sum() < 0.2 * (plain[0] > 128).sum()
    travel = [(spots(frames[-1]) - spots(frames[0])).mean(axis=0) for frames in (plain, scrambled)]
    assert travel[1] == pytest.approx(travel[0], abs=0.5)
    assert len(spots(watch(motion, display="points", body="upper", angle=0)[0])) == 9


@pytest.mark.parametrize(("action", "prop"), [("knock", "door"), ("lift", "table")])
def test_a_prop_shows_and_hides_little_of_the_figure(watch, perform, action, prop):
    motion = perform(action).cut(60, 120)
    bare, furnished = watch(motion)[0], watch(motion, prop=prop, props=True)[0]
    assert (np.abs(bare - furnished).max(axis=-1) > 20).sum() > 1000
    assert wood(furnished).sum() > 0.8 * wood(bare).sum()


@pytest.mark.parametrize("display", DISPLAYS)
@pytest.mark.parametrize("camera", ["static", "follow"])
def test_redrawing_only_what_changed_leaves_no_trace(perform, display, camera):
    style = Style(width=322, height=182, display=display)
    scene, running = Scene(perform("throw", "anger"), style, Staging(camera)), Canvas(style)
    for frame, _ in enumerate(scene.draw(running, 0, scene.body.frames)):
        if frame % 9 == 0:
            fresh = Canvas(style)
            next(scene.draw(fresh, frame, frame + 1))
            assert np.abs(running.pixels.astype(int) - fresh.pixels).max() <= 1


def test_the_still_is_the_videos_frame(watch, perform):
    motion = perform("walk")
    stills = [render_still(motion, SMALL, Staging("follow"), time) for time in (1, 1e9, -1)]
    for still, frame in zip(stills, watch(motion)[[30, -1, 0]], strict=True):
        assert np.abs(np.array(Image.open(io.BytesIO(still))) - frame).mean() < 1.5


def test_a_stimulus_is_small_repeatable_and_unsigned(perform, tmp_path):
    motion = perform(synthetic.long_walk([180], "panic fear", straight=(3, 3))).cut(0, 300)
    files = tmp_path / "a.mp4", tmp_path / "b.mp4"
    assert [render_video([motion], Style(), Staging("follow"), out) for out in files] == [5, 5]
    data = files[0].read_bytes()
    assert data == files[1].read_bytes()
    assert len(data) < 400_000
    assert b"x264" not in data
    assert b"Lav" not in data


def test_progress_reaches_the_total_and_cancelling_leaves_no_file(pose, tmp_path):
    heard = []

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render_video([pose(2)], SMALL, Staging(), tmp_path / "a.mp4", cancel)
    with pytest.raises(InputError, match="at least one"):
        render_video([], SMALL, Staging(), tmp_path / "a.mp4")
    assert list(tmp_path.iterdir()) == []
    render_video([pose(), pose()], SMALL, Staging(), tmp_path / "a.mp4", lambda *n: heard.append(n))
    assert heard == [(30, 72), (60, 72), (72, 72)]


def test_a_long_clip_takes_memory_for_its_joints_only(pose):
    motion = pose(120)
    next(draw_frames([pose()], SMALL, Staging()))
    tracemalloc.start()
    next(draw_frames([motion], SMALL, Staging()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * motion.frames


@given(
    seed=st.integers(0, 999),
    frames=st.sampled_from([1, 2, 7]),
    spread=st.sampled_from([0, 0.3, 50]),
    camera=st.sampled_from([camera for camera in CAMERAS if camera != "static"]),
    display=st.sampled_from(list(DISPLAYS)),
    prop=st.sampled_from(["door", "table"]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_even_a_nonsensical_body_can_be_drawn(pose, seed, frames, spread, camera, display, prop):
    joints = np.random.default_rng(seed).normal(0, spread, (frames, len(Joint), 3))
    motion = replace(pose(frames / 120, 120), positions=joints.astype(np.float32))
    style = replace(SMALL, camera=camera, display=display, props=True)
    still = render_still(motion, style, stage_action([motion], style, prop), 0)
    assert np.ptp(np.array(Image.open(io.BytesIO(still)))) > 100


def test_every_real_skeleton_family_is_whole_and_of_one_size(watch, real_data):
    files = sorted(real_data("zoo").rglob("*.*"))
    files += [min(real_data(corpus).rglob("*.bvh")) for corpus in ("gait", "mpi", "bandai")]
    drawn = 0
    for file in files:
        try:
            motion = read_file(file)
        except MotionError:
            continue
        masks = wood(watch(motion.cut(0, round(4 * motion.rate)), width=320, height=180, rate=10))
        assert not touches_edge(masks), file.name
        assert 1000 < np.median(masks.sum(axis=(1, 2))) < 2900, file.name
        drawn += 1
    assert drawn >= 30


def test_even_a_real_sprint_stays_under_400_kb(real_data, tmp_path):
    dash = read_file(real_data("bandai") / "dataset1" / "dataset-1_dash_chimpira_001.bvh")
    seconds = render_video([dash, dash], Style(), Staging("follow"), tmp_path / "a.mp4")
    assert seconds == pytest.approx(5, abs=0.2)
    assert (tmp_path / "a.mp4").stat().st_size < 80_000 * max(5, seconds)
