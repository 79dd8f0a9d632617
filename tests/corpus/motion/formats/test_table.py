import re

import numpy as np
import pytest

from corpus.motion.model import Joint, MotionError
from corpus.motion.reading import is_motion_table, read_motion
from tests.corpus.motion.exporters import csv
from tests.corpus.motion.puppet import LIMB_JOINTS, Take, kinds

TAKE = Take()
JOINTS = TAKE.joints()
CLEAN = csv(JOINTS)
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


def stacked():
    """As Motive writes: names above a row of axes, with rotations among the positions."""
    rows = [
        ["Take Name", "Anna", "Export Frame Rate", "60"],
        [],
        ["", *(name for name in JOINTS for _ in range(7))],
        ["", *(["Rotation"] * 4 + ["Position"] * 3) * len(JOINTS)],
        ["Frame", *"XYZWXYZ" * len(JOINTS)],
    ]
    for f in range(TAKE.frames):
        rows.append([f, *(value for at in JOINTS.values() for value in (0, 0, 0, 1, *at[f]))])
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def long():
    rows = [
        "{},{},{},{},{}\n".format(f / TAKE.rate, name, *at[f])
        for f in range(TAKE.frames)
        for name, at in JOINTS.items()
    ]
    return "".join(["time,joint,x,y,z\n", *rows]).encode()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.replace(b",", b";").replace(b".", b","), id="semicolons"),
        pytest.param(CLEAN.replace(b",", b"\t").decode().encode("utf-16"), id="unicode text"),
        pytest.param(re.sub(rb"([^,\n]+)", rb'"\1"', CLEAN).replace(b".", b","), id="quoted"),
        pytest.param(b"\xef\xbb\xbfAnna's walk\n,,\n\n" + CLEAN + b",,,\nEnd\n", id="title"),
        pytest.param(CLEAN.replace(b",", b", ").replace(b"\n", b",\r\n"), id="padding"),
        pytest.param(b"".join([HEADER, b"s" + b",m" * 51 + b"\n", *ROWS]), id="row of units"),
        pytest.param(CLEAN.upper(), id="upper case"),
        pytest.param(csv(JOINTS, "ms", 1000 / 60, "{name}.position.{axis}"), id="milliseconds"),
        pytest.param(csv(JOINTS, "Timestamp", 1e6 / 60, "{axis}_{name}"), id="microseconds"),
        pytest.param(csv(JOINTS, "Time (s)", column="{name} {axis} [m]"), id="units"),
        pytest.param(stacked(), id="stacked header"),
        pytest.param(long(), id="a row a joint"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_body(data):
    assert is_motion_table(data[:65536])
    motion = read_motion(data, "take.csv")
    assert motion.rate == TAKE.rate
    np.testing.assert_allclose(
        motion.positions[:, LIMB_JOINTS], TAKE.positions[:, LIMB_JOINTS], atol=1e-4
    )
    assert motion.measured[:, LIMB_JOINTS].all()
    assert not motion.measured[:, Joint.LEFT_TOE].any()


@pytest.mark.parametrize(
    "head", [b"", b"\xff\x00\x81", b"file,actor,emotion,sex,age_y\na.bvh,A,joy,f,31\n", b'"' * 99]
)
def test_labels_are_no_motion_table(head):
    assert not is_motion_table(head)


def test_dropped_rows_keep_the_rest_on_time():
    motion = read_motion(b"".join([HEADER, *ROWS[:20], *ROWS[22:40], *ROWS[70:]]), "take.csv")
    assert (motion.rate, motion.frames) == (TAKE.rate, TAKE.frames)
    assert np.flatnonzero(~motion.measured[:, Joint.PELVIS]).tolist() == list(range(40, 70))
    np.testing.assert_allclose(motion.positions[70:, 0], TAKE.positions[70:, 0], atol=1e-4)
    assert {"rate", "gap", "long_gap"} <= kinds(motion)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (csv(JOINTS, "frame", 1), "gives no frame rate"),
        (csv(JOINTS, "time", 1), "like a frame number"),
        (b"".join([HEADER, *ROWS[:5], *ROWS]), "line 7: the time runs backwards"),
        (b"".join([HEADER, ROWS[0].replace(b"0.3000", b"Anna", 1)]), "line 2: column 2 is not"),
        (b"".join([HEADER, ROWS[0].replace(b"0.3000,", b"", 1), *ROWS[1:]]), "line 2: .* fewer"),
        (b"".join([HEADER, ROWS[0], b"7," + ROWS[1]]), "line 3: .* more cells"),
        (b"".join([HEADER, ROWS[0], ROWS[1].replace(b"0.3000", b'"1,300"', 1)]), "both commas"),
        (b"file,emotion\na.bvh,joy\n", "no row names columns of positions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, reason):
    with pytest.raises(MotionError, match=reason):
        read_motion(data, "take.csv")


def millimetres(style):
    rows = [
        ";".join([f"{f / 60:.4f}", *(style.format(round(1000 * v)) for v in row)])
        for f, row in enumerate(np.hstack(list(JOINTS.values())))
    ]
    return HEADER.decode().replace(",", ";") + "\n".join(rows)


def test_thousands_marks_are_read_or_refused():
    clean, grouped = read_motion(millimetres("{}").encode(), "a.csv"), millimetres("{:,}")
    spaced = read_motion(grouped.replace(",", "\xa0").encode(), "a.csv")
    assert (spaced.positions == clean.positions).all()
    for mark in ",.":
        with pytest.raises(MotionError, match="thousands marks"):
            read_motion(grouped.replace(",", mark).encode(), "a.csv")


def test_two_people_under_the_same_headings_are_refused():
    both = [row.rstrip() + b"," + row.partition(b",")[2] for row in (HEADER, *ROWS)]
    with pytest.raises(MotionError, match="columns 2 and 53 have the same heading"):
        read_motion(b"".join(both), "a.csv")


@pytest.mark.parametrize("header", [HEADER.rstrip(), b"time,joint,x,y,z"])
def test_a_wide_header_over_short_rows_is_refused_early(header):
    with pytest.raises(MotionError, match=r"line \d\d: the rows are far shorter"):
        read_motion(header + b"," * 30_000 + b"\n1" * 1000, "a.csv")
