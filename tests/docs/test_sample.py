import signal

import pandas as pd
import pytest

from kinesphere.cli import main


@pytest.fixture(autouse=True)
def _keep_signals(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)


def test_all_gives_every_emotion_and_action(tmp_path):
    assert main(["sample", str(tmp_path), "--actors", "1", "--all"]) == 0
    labels = pd.read_csv(tmp_path / "labels.csv")
    assert labels[["actor", "emotion", "action"]].nunique().tolist() == [1, 8, 6]
    assert sorted(labels["file"]) == sorted(file.name for file in tmp_path.glob("*.bvh"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "is not empty"),
        (["labels.csv"], "Not a directory"),
        (["new", "--actors", "0"], "from 1 to 99"),
    ],
)
def test_a_mistake_writes_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "labels.csv").write_text("a lab's own")
    assert main(["sample", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["a lab's own"]
