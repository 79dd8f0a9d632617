import json
import os
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import call_command
from django.db import OperationalError

from analysis.features.sets import SETS
from corpus.motion.reading import read_file
from corpus.video import probe
from kinesphere.cli import COMMANDS, main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def walks(takes):
    return sorted(file for file in takes.rglob("*.bvh") if "walk" in str(file.relative_to(takes)))[
        :2
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command, run, capsys):
    with pytest.raises(SystemExit, match="0"):
        run(command, "--help")
    assert f"  kinesphere {command} " in capsys.readouterr().out.split("example:")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nonsense", "invalid choice"),
        ("convert gone.bvh -o a.csv", "gone.bvh: "),
        ("convert gone.bvh -o a.fbx", "must end in .csv or .bvh"),
        ("convert gone.bvh -o a.csv --rigid", "is for a .bvh file"),
        ("render gone.bvh -o a.mp4 --size big", "not a size"),
        ("render gone.bvh -o a.mp4 --size 201x200", "even size"),
        ("render gone.bvh -o folder", "gone.bvh: "),
        ("render gone.bvh -o a.avi", "must end in .mp4"),
        ("segment gone.bvh --js", "unrecognized arguments"),
        ("import . --corpus C --labels gone.csv", "gone.csv: No such file"),
        ("demo --data gone", "gone does not exist"),
    ],
)
def test_a_mistake_is_one_line(run, arguments, message, tmp_path):
    status, out, err = run(*arguments.split())
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert message in err
    assert list(tmp_path.iterdir()) == []


def test_convert_writes_the_canonical_body(run, walks):
    status, out, _ = run("convert", walks[0], "-o", "new/walk.csv", "--json")
    table = pd.read_csv("new/walk.csv")
    assert (status, len(table), table.columns[0]) == (0, json.loads(out)["frames"], "time")
    assert 1.2 < (table["head_y"] - table["left_ankle_y"]).median() < 1.8


def test_a_rigid_bvh_has_positions_on_its_root_alone(run, walks):
    assert run("convert", walks[0], "-o", "rigid.bvh", "--rigid")[0] == 0
    assert Path("rigid.bvh").read_text().count("Xposition") == 1
    moved = read_file(Path("rigid.bvh")).positions - read_file(walks[0]).positions
    assert abs(moved).mean() < 0.002
    assert abs(moved).max() < 0.05


def test_no_command_writes_over_its_input(run, walks):
    before = walks[0].read_bytes()
    assert run("convert", walks[0], "-o", walks[0])[0] == 1
    assert walks[0].read_bytes() == before


def test_features_go_on_past_a_bad_file(run, walks):
    status, _, err = run("features", walks[0], "gone.bvh", walks[1], "-o", "f.csv")
    table = pd.read_csv("f.csv")
    assert (status, len(err.splitlines())) == (1, 1)
    assert table["file"].tolist() == list(map(str, walks))
    assert list(table.columns[1:]) == list(SETS["mlbns"].names)


def test_render_into_a_folder_or_joined(run, walks, tmp_path):
    small = ("--size", "160x128", "--rate", "10", "--json")
    stimuli = json.loads(run("render", *walks, "-o", "out", *small)[1])["stimuli"]
    videos = [tmp_path / each["video"] for each in stimuli]
    assert sorted(videos) == sorted((tmp_path / "out").iterdir())
    assert all(int(video.stem, 16) for video in videos)
    assert run("render", *walks, "-o", "joined.mp4", *small)[0] == 0
    joined = probe(tmp_path / "joined.mp4")
    assert (joined.width, joined.height) == (160, 128)
    assert joined.duration >= sum(probe(video).duration for video in videos) - 0.01


def test_segment_prints_spans(run, walks):
    (span,) = json.loads(run("segment", walks[0], "--by", "turns", "--json")[1])["segments"]
    assert span["label"] == "straight"
    assert 0 <= span["start"] < span["end"]


def test_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (KeyboardInterrupt(), 130, "stopped before it was done"),
        (MemoryError(), 1, "there is not enough memory"),
        (
            OperationalError("it is locked\nand more"),
            1,
            "the database cannot be used: it is locked",
        ),
    ],
)
def test_trouble_from_outside_is_one_line_and_one_object(run, monkeypatch, error, status, message):
    def fail(_):
        raise error

    monkeypatch.setattr("kinesphere.commands.segment.read", fail)
    printed = json.dumps({"error": message}) + "\n"
    assert run("segment", "a.bvh", "--json") == (status, printed, f"kinesphere: {message}\n")


def test_a_mistyped_database_address_is_one_line(run, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "localhost/kinesphere")
    status, _, err = run("link", "--email", "a@example.org")
    assert (status, err.startswith("kinesphere: DATABASE_URL must look like")) == (1, True)


def test_a_name_in_another_encoding_breaks_nothing(run, walks):
    name = shutil.copy(walks[0], os.fsdecode(b"Zo\xeb.bvh"))
    assert run("features", name, "-o", "f.csv")[0] == 0
    assert len(pd.read_csv("f.csv")) == 1


def test_render_takes_every_file_though_the_first_settles_the_staging(run, walks, tmp_path):
    small = ("--size", "160x128", "--rate", "10", "--camera", "follow")
    status, _, err = run("render", *walks, "gone.bvh", "-o", "out", *small)
    assert (status, len(list((tmp_path / "out").iterdir()))) == (1, 2)
    assert "gone.bvh" in err
