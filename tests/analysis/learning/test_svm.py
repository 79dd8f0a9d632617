import numpy as np
import pandas as pd
import pytest

from analysis.features.bernhardt import BLOCK
from analysis.features.channels import channels, strokes
from analysis.features.sets import SETS
from analysis.learning import bias, correlation, gaussian, svm
from analysis.learning.clips import Clips
from analysis.learning.svm import KERNELS, Svm
from analysis.reports.learning import Options, recognition
from corpus.motion.model import Joint, Motion
from corpus.motion.reading import read_motion
from corpus.motion.synthetic import clip

PEOPLE, LABELS = np.repeat(range(4), 18), np.tile(range(3), 24)


def noise(columns):
    return np.random.default_rng(0).normal(size=(len(LABELS), columns))


@pytest.mark.parametrize("rate", [30, 120])
def test_a_circling_wrist_has_the_speed_and_acceleration_of_its_circle(rate):
    pose = read_motion(clip("knock", rate=10).bvh.encode(), "knock.bvh")
    at, angle = np.zeros(6 * rate, int), 3 * np.arange(6 * rate) / rate
    positions = pose.positions[at]
    positions[:, Joint.LEFT_WRIST, ::2] += 0.02 * np.c_[np.cos(angle), np.sin(angle)]
    motion = Motion(positions, pose.orientations[at], rate, pose.measured[at], pose.oriented)
    found = dict(zip(SETS["bernhardt"].names, SETS["bernhardt"].compute(motion), strict=True))
    arm = np.linalg.norm(np.diff(positions[0, 10:13], axis=0), axis=1).sum()
    for order, name in enumerate(("Speed", "Acceleration", "Jerk"), 1):
        expected = 0.02 * 3**order / arm
        assert found[f"Median-{name}-LeftWrist-Action"] == pytest.approx(expected, rel=0.05)
    assert found["Max-Speed-RightWrist-Action"] == pytest.approx(0, abs=1e-4)
    assert found["Length-Energy-Body-Action"] == pytest.approx(6, abs=0.05)
    assert channels(motion).windows().shape[1] == 22


def test_strokes_run_from_minimum_to_minimum():
    assert strokes(np.array([0, 1, 9, 1, 0.5, 4, 8, 4, 0, 0])) == [(0, 4), (4, 8)]


def test_selection_takes_what_tells_and_leaves_its_copy():
    table = noise(20)
    table[:, 3] += 9 * (LABELS == 0)
    table[:, 7] += 9 * (LABELS == 1)
    table[:, 4] = table[:, 3]
    assert sorted(correlation.select(table, LABELS)) == [3, 7]
    assert correlation.select_each(table, LABELS)[1] == [7]


def test_of_too_many_clips_it_learns_from_some_and_keeps_a_rare_class_whole(monkeypatch):
    monkeypatch.setattr(svm, "MOST_LEARNT", 24)
    labels = np.where(np.arange(len(LABELS)) < 4, 2, LABELS % 2)
    table = noise(BLOCK) + 9 * labels[:, None]
    model = Svm().fit(table, labels, PEOPLE)
    assert (24 / 3 / model.machines_[0].class_weight_).round().tolist() == [10, 10, 4]
    assert (model.votes(table).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("kernel", KERNELS)
def test_two_primitives_outvote_a_third(kernel):
    table = noise(4 * BLOCK)
    table[:, BLOCK::BLOCK] += 9 * LABELS[:, None]
    model = Svm(kernel=kernel).fit(table, LABELS, PEOPLE)
    table[:, BLOCK] = 0
    votes = model.votes(table)
    assert (votes.argmax(axis=1) == LABELS).mean() > 0.95
    assert set(votes.astype(int).sum(axis=1)) == {9}


def test_a_stranger_s_bias_is_predicted_from_calibration_alone():
    actions = np.where(np.arange(72) % 18 < 3, "calibration", "knock")
    calibration, name = bias.calibration_clips(PEOPLE, actions)
    table = noise(2) / 100 + np.where(calibration, PEOPLE, 5 + 3 * PEOPLE)[:, None]
    table[(PEOPLE == 3) & ~calibration, 1] += 1
    found = bias.predicted(table, PEOPLE, actions, calibration, PEOPLE < 3)
    usual, raised = found[(PEOPLE == 3) & ~calibration].mean(axis=0)
    assert (name, abs(usual) < 10, raised > 60) == ("calibration", True, True)


def test_an_action_that_only_the_stranger_did_keeps_its_features():
    actions = np.where(np.arange(72) % 18 < 3, "calibration", np.where(PEOPLE < 3, "knock", "bow"))
    found = bias.predicted(noise(2), PEOPLE, actions, actions == "calibration", PEOPLE < 3)
    assert np.isfinite(found[actions == "bow"]).all()


def svm_report(labels, groups, actions, grouping="actor"):
    table = np.full((len(labels), 4 * BLOCK), np.nan)
    table[:, ::40] = noise(23)[: len(labels)]
    rows = pd.DataFrame({"label": labels, "group": groups, "action": actions}).astype(str)
    clips = Clips(rows, table, ("bernhardt",), grouping)
    return recognition.report(clips, Options(method="svm"), lambda *_: None)


def test_too_few_clips_for_the_comparisons_still_give_the_headline():
    report = svm_report(list("aaabb"), list("xxyyz"), ["walk", "limp", "walk", "limp", "walk"])
    assert "balanced_accuracy" in report.summary
    assert "too few clips to compare" in report.sections[-1].text


def test_without_actors_nothing_is_called_personal_bias():
    report = svm_report(LABELS, PEOPLE, PEOPLE, grouping="action")
    assert "bias" not in report.summary
    assert report.sections[3].text.startswith("With features as measured")


def test_only_a_quadratic_discriminant_sees_a_difference_in_spread():
    table = noise(6) * 8.0 ** LABELS[:, None]
    for shared, good in ((True, False), (False, True)):
        model = gaussian.Gaussian(shared, True).fit(table, LABELS, PEOPLE)
        assert ((model.predict_proba(table).argmax(axis=1) == LABELS).mean() > 0.75) == good


def test_the_report_shows_what_removing_the_person_gains():
    table = np.full((72, 4 * BLOCK), np.nan)
    table[:, ::40] = noise(23) + 3 * LABELS[:, None] + 20 * PEOPLE[:, None] ** 2
    rows = pd.DataFrame({"label": LABELS, "group": PEOPLE, "action": "knock"}).astype(str)
    clips = Clips(rows, table, ("bernhardt",))
    report = recognition.report(clips, Options(method="svm"), lambda *_: None)
    scores = report.summary["bias"]
    assert scores["raw"] < 0.6 < 0.95 < scores["bias_removed"]
    titles = [section.title for section in report.sections[2:]]
    assert titles == ["Personal bias", "Kernels", "Feature sets", "Selected features"]
    assert report.sections[2].tables[0].rows[2][-1] < 0.05
