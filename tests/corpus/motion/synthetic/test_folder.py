import csv
import subprocess
import sys

import pytest

from corpus.motion.model import MotionError
from corpus.motion.reading import read_file
from corpus.motion.synthetic import clip, is_synthetic, repeated_trials, write_corpus


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.bvh")}


def test_the_sheet_lists_every_file_and_each_is_marked(tmp_path):
    heard = []
    count = write_corpus(
        tmp_path / "new",
        actors=2,
        takes=2,
        rate=30,
        emotions=["panic fear", "joy"],
        actions=["sit down"],
        progress=lambda *both: heard.append(both),
    )
    files = contents(tmp_path / "new")
    rows = list(csv.DictReader((tmp_path / "new" / "labels.csv").read_text().splitlines()))
    assert count == len(set(files.values())) == 8
    assert sorted(row["file"] for row in rows) == sorted(files)
    assert rows[0] == {
        "file": "synthetic-01_sit-down_panic-fear_1.bvh",
        "actor": "synthetic-01",
        "emotion": "panic fear",
        "action": "sit down",
        "take": "1",
    }
    assert heard == [(done, 8) for done in range(1, 9)]
    assert all(is_synthetic(data) for data in files.values())
    assert read_file(tmp_path / "new" / rows[0]["file"]).rate == pytest.approx(30)


def test_a_clip_depends_on_the_seed_and_not_on_the_other_clips(tmp_path):
    write_corpus(tmp_path / "few", actors=1, emotions=["joy"], actions=["knock"])
    write_corpus(tmp_path / "more", actors=2, emotions=["anger", "joy"], actions=["walk", "knock"])
    write_corpus(tmp_path / "other", actors=1, emotions=["joy"], actions=["knock"], seed=1)
    assert contents(tmp_path / "few").items() <= contents(tmp_path / "more").items()
    assert contents(tmp_path / "few") != contents(tmp_path / "other")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"emotions": ["joy", "glee"]}, "glee"),
        ({"actions": ["fly"]}, "fly"),
        ({"rate": 0}, "frame rate"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, options, cause):
    with pytest.raises(MotionError, match=cause):
        write_corpus(tmp_path, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_walk_has_no_trials():
    with pytest.raises(MotionError, match="on the spot"):
        repeated_trials("walk")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_mark_survives_an_editor(encoding):
    text = clip("walk").bvh.replace("\n", "\r\n").replace("ROOT ", "ROOT\t")
    assert is_synthetic(text.encode(encoding))
    assert not is_synthetic(text.replace("SyntheticHips", "Hips").encode(encoding))
    assert not is_synthetic(b"")


def test_the_mark_is_known_without_loading_the_generator():
    code = "import sys, corpus.motion.synthetic.mark; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
