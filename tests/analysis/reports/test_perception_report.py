import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.reports.perception import Basis, perception_report
from analysis.reports.perception.imported import sheet_report
from benchmarks.known_effects import CUES, EMOTIONS, Crowd

SMALL = Crowd(actors=5, emotions=4, takes=3, panel=8, load=12)


def rows(report, name):
    table = next(table for table in report.tables if table.name == name)
    return pd.DataFrame(table.rows, columns=table.columns)


def test_the_real_sets(real_data):
    def summary(name):
        return sheet_report((real_data("ratings") / name).read_bytes(), name, [], "", []).summary

    for name, expected, within in (
        ("faces-forced-choice.csv", [5242, 0.5862, 0.4949], 5e-5),
        ("cremad-face-votes.csv", [71654, 0.574, 0.458], 5e-4),
    ):
        found = summary(name)
        assert [found["ratings"], found["hit_rate"], found["krippendorff_alpha"]] == pytest.approx(
            expected, abs=within
        )
    found = summary("glasgow-walks-valence-arousal.csv")
    assert (found["ratings"], found["repeated_pairs"]) == (3976, 575)
    means = {
        scale: np.round(list(each.values()), 1).tolist() for scale, each in found["means"].items()
    }
    assert means == {"valence": [46.4, 53.3, 45.3, 32.0], "arousal": [64.7, 57.4, 44.6, 28.5]}


def test_planted_effects_are_found_and_no_others():
    ratings = replace(SMALL, actors=10).emilya()
    frame, random = ratings.frame, np.random.default_rng(0)
    frame["view"] = random.choice(["front", "side"], len(frame))
    frame["power"] += frame["view"] == "side"
    speed = frame.groupby("clip")["speed"].mean()
    features = pd.DataFrame({"noise": random.normal(size=len(speed)), "velocity": speed})
    features["velocity"] += random.normal(0, 0.2, len(speed))
    basis = Basis(
        replace(ratings, factors={"View": "view"}), features=features, merge=[["joy", "anger"]]
    )
    report = perception_report(basis, "")
    contrasts = rows(report, "contrasts")
    assert contrasts["Answer"][contrasts["Holm's p"] < 0.05].tolist() == ["power"]
    best = rows(report, "best-features").set_index("Answer").loc["speed"]
    assert (best["Closest feature"], best["Held-out R²"] > 0.7) == ("velocity", True)
    assert "Intended, merging joy + anger" in rows(report, "classification")["Emotion"].tolist()
    assert set(rows(report, "side-by-side-intended")["Judge"]) == {"Raters", "Cue model", "Forest"}


POOR = {
    "one rating": lambda f: f[:1],
    "one rater": lambda f: f[f["rater"] == 0],
    "one clip": lambda f: f[f["clip"] == 0],
    "two clips": lambda f: f[f["clip"] < 2],
    "one emotion": lambda f: f[f["intended"] == "joy"],
    "one actor": lambda f: f[f["actor"] == "A0"],
    "constant": lambda f: f.assign(**dict.fromkeys(EMOTIONS + CUES, 3.0)),
    "all unknown": lambda f: f.assign(**dict.fromkeys(EMOTIONS + CUES, np.nan)),
    "unlabelled": lambda f: f.assign(intended=None, actor=None, action=None),
    "flawless": lambda f: f.assign(**{e: 1.0 + 4 * (f["intended"] == e) for e in EMOTIONS}),
}


@pytest.mark.parametrize("case", POOR)
def test_poor_data_gives_sentences_not_false_numbers(case):
    ratings = SMALL.emilya()
    frame = POOR[case](ratings.frame).reset_index(drop=True)
    clips = np.unique(frame["clip"])
    features = pd.DataFrame({"a": np.sin(clips), "b": 1.0, "c": np.nan}, clips)
    ratings = replace(
        ratings, frame=frame.assign(pool=frame["rater"] % 2), factors={"Pool": "pool"}
    )
    report = perception_report(Basis(ratings, features=features), "")
    words = " ".join(section.text for section in report.sections).replace("%", " ").split()
    assert not {"nan", "inf"} & {word.strip(".,()+-") for word in words}
    assert json.dumps(report.dump(), allow_nan=False)
    assert report.sections[-1].title == "Methods"
