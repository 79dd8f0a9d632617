import codecs
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.motion.formats.scanning import rows
from corpus.motion.model import MotionError
from corpus.motion.reading import read_motion
from tests.corpus.motion.exporters import bvh, edit_rows
from tests.corpus.motion.puppet import Take, degrees_apart, kinds

TAKE = Take()
CLEAN = bvh(TAKE)
FIRST_ROW = CLEAN.decode().splitlines().index("MOTION") + 4
ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]


def assert_true(data):
    motion = read_motion(data, "take.BVH")
    assert motion.rate == TAKE.rate
    np.testing.assert_allclose(motion.positions, TAKE.positions, atol=1e-4)
    assert degrees_apart(motion.orientations, TAKE.orientations).max() < 0.2
    assert motion.measured.all()
    assert motion.oriented.all()
    return motion


@given(st.lists(st.sampled_from(ORDERS), min_size=1, max_size=5), st.booleans())
def test_each_joint_may_have_its_own_order_and_position_channels(orders, six):
    assert_true(bvh(TAKE, orders=orders, six=six))


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(CLEAN.replace(b"\n", b"\r\n"), id="crlf"),
        pytest.param(CLEAN.replace(b"\n", b"\r"), id="cr"),
        pytest.param(CLEAN.replace(b"\n", b" \n\n").replace(b" ", b"\t"), id="tabs, blank lines"),
        pytest.param(codecs.BOM_UTF8 + CLEAN.rstrip(), id="bom, no last newline"),
        pytest.param(CLEAN.decode().encode("utf-16"), id="utf-16"),
        pytest.param(CLEAN.replace(b"0.016667", b"0.0167"), id="rounded frame time"),
        pytest.param(CLEAN.lower(), id="lower case"),
        pytest.param(CLEAN.replace(b".", b","), id="decimal commas"),
        pytest.param(CLEAN.replace(b"\n{", b"{"), id="braces beside names"),
        pytest.param(b"# JOINT notes\n" + CLEAN + b"\0\0", id="comment, padding"),
        pytest.param(bvh(TAKE, style="%+.7E"), id="exponents"),
        pytest.param(bvh(TAKE, rename="Anna:mixamorig:{}".format), id="namespaces"),
        pytest.param(bvh(TAKE, rename="Bip01 {}".format), id="spaces in names"),
        pytest.param(edit_rows(CLEAN, lambda r: [row.insert(9, "\n") for row in r]), id="wrapped"),
    ],
)
def test_a_file_as_any_tool_saves_it_gives_the_same_body(data):
    assert_true(data)


@pytest.mark.parametrize("count", [0, 89, 91, 10**8])
def test_a_wrong_frame_count_is_noted_and_every_row_read(count):
    assert "frame_count" in kinds(assert_true(CLEAN.replace(b"Frames: 90", b"Frames: %d" % count)))


def test_bones_may_be_in_the_position_channels_alone():
    data = re.sub(rb"(JOINT \w+\n\{\nOFFSET) .*", rb"\1 0 0 0", bvh(TAKE, six=True))
    assert_true(data)


def test_position_channels_of_zero_add_to_the_offsets():
    def zero(table):
        for row in table:
            row[6:] = ["0" if column % 6 < 3 else word for column, word in enumerate(row[6:])]

    assert "channels" in kinds(assert_true(edit_rows(bvh(TAKE, six=True), zero)))


def test_a_prop_is_not_taken_for_the_hand():
    prop = b"JOINT Prop1\n{\nOFFSET 0 -5 0\nCHANNELS 0\nEnd Site\n{\nOFFSET 0 0 120\n}\n}\n"
    assert_true(re.sub(rb"(JOINT RightHand\n.*\n.*\n.*\n)", rb"\1" + prop, CLEAN))


def test_a_last_row_cut_short_is_left_out():
    motion = read_motion(CLEAN[:-50], "take.bvh")
    assert motion.frames == TAKE.frames - 1
    assert "cut_short" in kinds(motion)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (
            edit_rows(CLEAN, lambda r: r[4].pop()),
            f"line {FIRST_ROW + 4}: expected 54 values, found",
        ),
        (edit_rows(CLEAN, lambda r: r[2].insert(0, "Anna")), f"line {FIRST_ROW + 2}: a value is"),
        (CLEAN.replace(b"Zrotation", b"Anna", 1), "line 5: a channel is none of"),
        (CLEAN.replace(b"OFFSET 0.000000", b"OFFSET Anna", 1), "line 4: an OFFSET is not a number"),
        (CLEAN.replace(b"}\nMOTION", b"MOTION"), "a brace is never closed"),
        (CLEAN.replace(b"0.016667", b"0"), "Frame Time must be above zero"),
        (CLEAN[:500], "lacks MOTION"),
        (bvh(Take(frames=1)), "a single pose"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_line_and_without_the_files_words(data, reason):
    with pytest.raises(MotionError, match=reason) as refusal:
        read_motion(data, "take.bvh")
    assert "Anna" not in str(refusal.value)


@given(
    st.lists(st.floats(-1e8, 1e8), min_size=1, max_size=40),
    st.sampled_from(["%r", "%f", "%.30f", "%e", "%+.12E", "%g"]),
)
def test_the_scanner_agrees_with_python(values, style):
    words = [style % value for value in values]
    table, _ = rows(" ".join(words).encode(), 0, len(words))
    np.testing.assert_allclose(table[0], np.float32([*map(float, words)]), rtol=2e-7, atol=1e-30)


def test_every_spelling_of_a_missing_value_is_missing():
    table, _ = rows(b"nan -NaN 1.#QNAN0 -1.#IND00 inf -1.#INF nan(ind) 1e30 .5 -7.", 0, 10)
    np.testing.assert_array_equal(table[0], [np.nan] * 8 + [0.5, -7])
