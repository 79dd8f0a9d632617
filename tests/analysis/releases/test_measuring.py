"""On made-up features whose answers are known."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from analysis.releases import measuring


def snapshot(actor=0.0, emotion=0.0, recording=0.0, actors=4):
    """Each actor has 12 recordings of 2 clips. The arguments are how much each shows in them."""
    at = np.arange(actors * 24)
    ids = {"actor": at // 24, "intended": at // 2 % 3, "recording": at // 2}
    random = np.random.default_rng(0)
    values = random.normal(size=(len(at), 12))
    for group, size in zip(ids.values(), (actor, emotion, recording), strict=True):
        values += size * random.normal(size=(group.max() + 1, 12))[group]
    codes = [f"C{each:03}" for each in at]
    labels = {name: [f"{name}{each}" for each in ids[name]] for name in ("actor", "intended")}
    clips = pd.DataFrame(labels, codes).assign(source=codes, action="walk", fold=ids["actor"] + 1)
    clips = clips.assign(perceived=clips["intended"], validated=at < 6)
    stimuli = {
        code: SimpleNamespace(segment=SimpleNamespace(recording_id=pk))
        for code, pk in zip(codes, ids["recording"], strict=True)
    }
    features = pd.DataFrame(values, codes)
    return SimpleNamespace(clips=clips, features=features, shown=None, stimuli=stimuli)


def named(data):
    found = measuring.reidentification(data, lambda *_: None)
    return {each.held: each for each in found if each.seen == "the features table"}, found


@pytest.mark.parametrize("most_tuned", [2000, 0])
def test_actors_who_move_in_their_own_way_are_named(most_tuned, monkeypatch):
    monkeypatch.setattr(measuring, "MOST_TUNED", most_tuned)
    by_test, found = named(snapshot(actor=3, emotion=0.5))
    assert by_test["other recordings"].score.low > 0.8
    assert by_test["other emotions"].score.low > 0.8
    assert "Fewer than two actors" in by_test["other actions"].note
    assert "among 4 in 100% of clips" in measuring.risk(found, False)


def test_clips_cut_from_one_recording_do_not_pass_for_re_identification():
    score = named(snapshot(recording=5))[0]["other recordings"].score
    assert score.low < 0.25 < score.high


@pytest.mark.parametrize("emotion", [0, 3])
def test_baselines_find_an_emotion_only_where_it_shows(emotion, monkeypatch):
    monkeypatch.setattr(measuring, "TREES", 20)
    scores = measuring.baselines(snapshot(emotion=emotion), lambda *_: None).frame
    whole, few = scores.query("subset == 'all'"), scores.query("subset == 'validated'")
    assert (whole["low"] > whole["chance"]).tolist() == [bool(emotion)] * 4
    assert few["note"].tolist() == ["It takes 12 clips or more, and there are 6."] * 2
