import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.motion import limits
from corpus.motion.model import MotionError
from corpus.motion.reading import SUFFIXES, companion_of, read_file, read_motion
from tests.corpus.motion import exporters
from tests.corpus.motion.puppet import Take, texts

TAKE = Take(frames=12)
ASF, AMC = exporters.acclaim(TAKE)
MARKERS = {f"Anna:{label}": at for label, at in TAKE.markers().items()}
FILES = {
    ".amc": AMC,
    ".asf": ASF,
    ".bvh": exporters.bvh(TAKE, rename="Anna:{}".format),
    ".c3d": exporters.c3d(MARKERS),
    ".csm": exporters.csm(MARKERS),
    ".csv": exporters.csv(TAKE.joints()),
    ".mvnx": exporters.mvnx(TAKE),
    ".ptd": exporters.ptd(TAKE),
    ".trc": exporters.trc(MARKERS),
}


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = int(len(data) * draw(st.floats(0, 1)) ** 2)
        harm = draw(st.sampled_from(["cut", "splice", "numbers"]))
        if harm == "cut":
            data = data[:at]
        elif harm == "splice":
            data = data[:at] + draw(st.binary(max_size=4)) + data[at + draw(st.integers(0, 99)) :]
        else:
            word = draw(st.sampled_from([b"0", b"nan", b"-1", b"1e38", b"99999999", b""]))
            count = draw(st.sampled_from([1, 3, 0]))
            data = data[:at] + re.sub(rb"-?\d+\.?\d*", word, data[at:], count=count)
    return data


def test_every_format_is_among_the_damaged():
    assert FILES.keys() == SUFFIXES | {".asf"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", FILES)
@settings(max_examples=100)
@given(data=st.data())
def test_a_damaged_file_gives_a_sound_motion_or_one_line(suffix, data):
    broken = data.draw(damaged(FILES[suffix]))
    main, name, asf = (AMC, "a.amc", broken) if suffix == ".asf" else (broken, f"a{suffix}", ASF)
    try:
        motion = read_motion(main, name, companion=asf)
    except MotionError as error:
        said = str(error)
    else:
        said = texts(motion)
        assert np.isfinite(motion.positions).all()
        np.testing.assert_allclose(np.linalg.det(motion.orientations), 1, atol=0.01)
    assert len(said.splitlines()) == 1
    assert "anna" not in said.lower()


def rig(joints, frames=b"0\n0\n"):
    top = b"HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n"
    return top + joints + b"}\nMOTION\nFrames: 2\nFrame Time: 0.01\n" + frames


class Huge(bytes):
    def __len__(self):
        return limits.MAX_BYTES + 1


@pytest.mark.parametrize(
    ("make", "name", "reason"),
    [
        (Huge, "a.bvh", "larger than 4 GB"),
        (lambda: rig(b"", b"0\n" * (limits.MAX_FRAMES + 1)), "a.bvh", "2,000,000 frames"),
        (lambda: rig(b"JOINT b\n{\n}\n" * 2000), "a.bvh", "2,000 joints"),
        (lambda: rig(b"JOINT b\n{\n" * 50_000), "a.bvh", "100 levels"),
        (lambda: rig(b"JOINT b\n{\n}\n" * 1000, b"0\n" * 400_000), "a.bvh", "joint positions"),
        (lambda: FILES[".bvh"].replace(b"0.016667", b"1e-9"), "a.bvh", "frame rate must lie"),
        (lambda: b"<a>" * 50_000, "a.mvnx", "100 levels"),
        (lambda: FILES[".c3d"][:2] + b"\xff\xff" + FILES[".c3d"][4:], "a.c3d", "2,000 markers"),
        (lambda: b"", "a.trc", "empty"),
        (lambda: ASF, "a.asf", "only a skeleton"),
        (lambda: b"1", "a.fbx", "must end in one of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(make, name, reason):
    with pytest.raises(MotionError, match=reason):
        read_motion(make(), name)


def test_an_hour_at_240_hz_passes_in_little_more_memory_than_its_result():
    head, _, rows = exporters.bvh(Take(frames=240, rate=240), style="%.1f").partition(b"0.004167")
    data = head + b"0.004167" + rows * 3600
    tracemalloc.start()
    try:
        motion = read_motion(data, "a.bvh")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert motion.duration == 3600
    assert len(motion.notes) < 20
    # The scanner reserves twice the file's size, though it only touches what it fills.
    assert peak < 2 * len(data) + 1.3 * (motion.positions.nbytes + motion.orientations.nbytes)


@pytest.mark.parametrize(
    ("name", "siblings", "expected"),
    [
        ("s/02_01.amc", ["s/01.asf", "s/02.asf", "s/0.asf", "02.asf"], "s/02.asf"),
        ("s/walk.AMC", ["s/Actor.ASF", "t/other.asf"], "s/Actor.ASF"),
        ("s/takes/walk.amc", ["s/actor.asf", "t/actor.asf"], "s/actor.asf"),
        ("amc/07_03.amc", ["asf/07.asf", "asf/08.asf"], "asf/07.asf"),
        ("s/02_01.amc", ["s/01.asf"], None),
        ("walk.amc", ["a.asf", "b.asf"], None),
        ("walk.bvh", ["walk.asf"], None),
    ],
)
def test_an_amc_finds_its_asf(name, siblings, expected):
    assert companion_of(name, siblings) == expected


def test_a_file_on_disk_is_read_with_its_companion(tmp_path):
    (tmp_path / "takes").mkdir()
    (tmp_path / "Anna.ASF").write_bytes(ASF)
    (tmp_path / "takes" / "walk.amc").write_bytes(AMC)
    assert read_file(tmp_path / "takes" / "walk.amc").frames == TAKE.frames
    with pytest.raises(MotionError, match=r"^the file cannot be read: no such file or directory$"):
        read_file(tmp_path / "Anna.bvh")


def test_importing_the_reader_loads_no_heavy_library():
    code = "import sys, corpus.motion.reading, corpus.motion.mapping; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"numba", "pandas", "scipy", "django"}.isdisjoint(done.stdout.split())
