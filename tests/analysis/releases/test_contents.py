import hashlib
import html
import itertools
import zipfile

import frictionless
import mlcroissant
import numpy as np
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt

from analysis import runs
from analysis.features.sets import SETS
from analysis.releases import texts
from analysis.releases.publishing import publish
from analysis.releases.settings import Settings
from corpus.models import Consent, Segment
from corpus.motion.reading import read_motion
from labs.errors import InputError
from labs.models import Job
from studies import designing, taking
from studies.design import TEMPLATES
from studies.design.file import import_design
from studies.models import new_secret
from studies.selection import Selection
from studies.stimuli import shown_motions
from tests import factories
from tests.analysis.releases.reading import every_byte, found_in, names, path, table, text
from tests.studies.stimuli import making


def test_tables_agree_with_the_study(study):
    factories.fill(study.pools.get(), perceive=lambda _: ["anger"])
    release = factories.released(study, whole_report=True)
    labels, ratings, features = (table(release, name) for name in ("labels", "ratings", "features"))
    counts = {"clips": 8, "validated": 4, "ratings": 16, "raters": 4, "actors": 2, "motions": 0}
    assert release.counts.items() >= counts.items()
    assert labels["validated"].tolist() == (labels["intended"] == "anger").tolist()
    assert ratings["clip"].value_counts().to_dict() == dict.fromkeys(labels["clip"], 2)
    for _, row in labels.merge(features, on="clip").iterrows():
        clip = Segment.objects.get(
            recording__actor__code=row["actor"],
            emotion__name=row["intended"],
            action__name=row["action"],
        )
        values = row[list(SETS["mlbns"].names)].astype(float)
        np.testing.assert_allclose(values, SETS["mlbns"].compute(clip.motion()))
    assert table(release, "folds").groupby("actor")["fold"].agg(set).tolist() == [{1}, {2}]
    assert "consensus is the intended emotion for 50.0%" in text(release, "DATASHEET.md")
    assert "Not scored. It takes 12 clips or more, and there are 8" in text(release, "DATASHEET.md")
    assert "too few" in release.about["reidentification"]
    assert (release.about["authors"], "motion.zip" in names(release)) == (["Ours"], False)
    assert factories.released(study, min_ratings=3).counts["validated"] == 0


def test_other_programs_read_it(corpus, tmp_path, monkeypatch):
    factors = [{"name": "viewpoint", "levels": ["-45", "90"]}]
    study = factories.launched(corpus, selection=Selection(most=3), factors=factors)
    factories.fill(study.pools.get())
    corpus.actors.update(consent=Consent.MOTION)
    release = factories.released(
        study,
        title="50% {of} <b>#1</b> & *more*",
        authors=["Müller, A.", "Motion & Mind"],
        doi="https://doi.org/10.5072/a_b",
    )
    folder = tmp_path / "downloaded"
    for name in names(release):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(path(release, name).read_bytes())

    assert frictionless.Package("datapackage.json", basepath=str(folder)).validate().valid
    sums = dict(line.split()[::-1] for line in text(release, "SHA256SUMS").splitlines())
    assert sums == {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in names(release)
        if name != "SHA256SUMS"
    }
    dataset = mlcroissant.Dataset(folder / "croissant.json")
    for name in ("clips", "ratings", "labels", "features", "folds"):
        written, packed = table(release, name), pd.read_parquet(folder / f"{name}.parquet")
        pd.testing.assert_frame_equal(written, packed, check_dtype=False)
        records = [record[f"{name}/clip"].decode() for record in dataset.records(name)]
        assert records == written["clip"].tolist()
    assert set(table(release, "ratings")["viewpoint"]) == {-45, 90}
    assert import_design((folder / "design.json").read_bytes()).questions == study.plan.questions

    cff = yaml.safe_load(text(release, "CITATION.cff"))
    assert (cff["title"], cff["doi"]) == (release.title, "10.5072/a_b")
    assert cff["authors"] == [
        {"family-names": "Müller", "given-names": "A."},
        {"name": "Motion & Mind"},
    ]
    assert ("license" in cff, "LICENSE.txt" in cff["message"]) == (False, True)
    assert "Do not pass them on" in text(release, "LICENSE.txt")
    assert "Do not pass them on" in dataset.metadata.license[0].description
    assert found_in(every_byte(release), ["creativecommons.org/licenses", "SPDX"]) == []
    assert r"author = {Müller, A. and {Motion \& Mind}}" in release.about["bibtex"]
    page = MarkdownIt().render(text(release, "README.md"))
    assert f"<h1>{html.escape(release.title)}, version 1</h1>" in page

    clips = table(release, "clips")
    with zipfile.ZipFile(folder / "stimuli.zip") as videos:
        assert videos.namelist() == clips["video"].tolist() == sorted(clips["video"])
        assert {entry.date_time for entry in videos.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    with zipfile.ZipFile(folder / "motion.zip") as motions:
        assert len(motions.namelist()) == clips["source"].nunique() == 3
        for pk, (code, *_) in release.clips.items():
            bvh = motions.read(clips.set_index("clip")["motion"][code])
            (shown,) = shown_motions(study.stimuli.get(pk=pk))
            again = read_motion(bvh, "clip.bvh")
            np.testing.assert_allclose(again.positions, shown.positions, atol=1e-3)
            assert bvh.count(b"CHANNELS 6") == 1
    shown = [each["file"] for each in (*release.about["samples"], *release.about["figures"])]
    assert len(shown) == 4
    assert set(shown) < set(names(release))


def test_odd_texts_and_missing_values_survive_every_format(corpus):
    study = factories.launched(corpus, selection=Selection(most=2), ratings_per_clip=6)
    corpus.actors.filter(pk=study.stimuli.first().segment.recording.actor_id).update(name="")
    Segment.objects.filter(stimuli=study.stimuli.first()).update(action=None)
    odd = ['a "b", c', "one\rtwo", "one\r\ntwo\n\nthree", "=1+1", "NA", "été\u2028😀"]
    for said in odd:
        rater = taking.enrol(study.pools.get(), new_secret())
        factories.rate_all(rater, emotion_other_text=said)
        rater.trials.update(answers=rater.trials.first().answers | {"cue_speed": None})
    keys = [each.key for each in texts.free_texts(study, False)]
    texts.review(study, False, keys, keys)
    release = factories.released(study)
    ratings = pd.read_parquet(path(release, "ratings.parquet"))
    assert set(ratings["emotion_other_text"]) == {
        'a "b", c',
        "one\ntwo",
        "one\ntwo\n\nthree",
        "'=1+1",
        "NA",
        "été\n😀",
    }
    assert ratings["cue_speed"].isna().all()
    assert table(release, "folds")["fold"].isna().all()
    assert table(release, "clips")["actor"].isna().any()
    dataset = mlcroissant.Dataset(path(release, "clips.parquet").with_name("croissant.json"))
    assert [row["ratings/cue_speed"] for row in dataset.records("ratings")] == [None] * 12


def test_a_study_of_free_text_alone_is_released_without_a_report(corpus):
    asked = {"questions": [{"type": "text", "key": "seen", "prompt": "Say"}], "label_key": ""}
    study = factories.launched(corpus, selection=Selection(most=2), **asked)
    factories.fill(study.pools.get(), seen_text="a walk")
    release = factories.released(study)
    assert ("report.html" in names(release), release.counts["ratings"]) == (False, 4)


def test_an_adaptive_study_s_shares_can_be_worked_out_from_its_ratings(corpus):
    study = factories.launched(
        corpus,
        selection=Selection(most=2),
        template="forced-choice",
        allocation="adaptive",
        ratings_per_clip=6,
    )
    turns = itertools.cycle(["anger", "anger", "sadness", "anger", "sadness"])
    factories.fill(study.pools.get(), perceive=lambda _: [next(turns)])
    release = factories.released(study)
    ratings = table(release, "ratings")
    first = ratings[ratings["rater_among_first"]]
    assert len(first) == 6 < len(ratings)
    shares = (first["emotion"] == "anger").groupby(first["clip"]).mean()
    np.testing.assert_allclose(shares, table(release, "labels")["share_anger"])


def test_made_up_raters_are_flagged_and_never_mixed_in(study):
    factories.fill(designing.pilot_pool(study))
    with pytest.raises(InputError, match="no ratings"):
        publish(study, False, Settings(before_deadline=True))
    factories.fill(study.pools.get(simulated=False))
    for simulated in (True, False):
        release = factories.released(study, simulated)
        assert table(release, "ratings")["simulated"].tolist() == [simulated] * 16
        readme = text(release, "README.md")
        assert ("simulated raters" in readme, "synthetic recordings" in readme) == (simulated, True)


def test_a_joined_clip_has_the_mean_features_of_its_takes(corpus):
    for clip in making.clips(corpus):
        making.cut(clip, 2, 1)
    study = factories.launched(corpus, selection=Selection(most=1, join=2))
    factories.fill(study.pools.get())
    first, second = (SETS["mlbns"].compute(s.motion()) for s in study.stimuli.get().segments())
    released = table(factories.released(study), "features")[list(SETS["mlbns"].names)]
    assert not np.allclose(first, second)
    np.testing.assert_allclose(released.iloc[0], (first + second) / 2)


def test_a_study_of_uploaded_videos_is_reported_and_released_without_features(cast):
    films = cast.lab.corpora.create(name="Films")
    shades = {"p1_joy.mp4": 40, "p1_anger.mp4": 90, "p2_joy.mp4": 140, "p2_anger.mp4": 190}
    making.uploaded(cast.owner, films, shades, pattern="{actor}_{emotion}")
    study = factories.launched(films, template="forced-choice", catch_clips=1)
    factories.fill(study.pools.get())
    release = factories.released(study)
    assert release.counts["validated"] == 4
    assert table(release, "features")[list(SETS["mlbns"].names)].isna().all(axis=None)
    assert [name for name in names(release) if name.endswith((".zip", ".mp4", ".jpg"))] == []
    asked = factories.released(study, uploaded_videos=True)
    assert [name for name in names(asked) if name.endswith((".zip", ".mp4"))] == ["stimuli.zip"]
    assert "show the actors themselves" in asked.about["reidentification"]
    assert found_in(every_byte(asked), [making.NAME, "p1_joy"]) == []
    runs.update_results(study, False)
    factories.run_jobs(may_fail=True)
    assert runs.latest_perception(study, False).summary["accuracy"] == 1
    assert not Job.objects.filter(error__contains="broke off").exists()


@pytest.mark.parametrize("template", TEMPLATES)
def test_conditions_and_pools_are_columns(corpus, template):
    factors = [
        {"name": "display", "levels": ["mannequin", "points"]},
        {"name": "context", "levels": ["a", "b"], "within": False},
    ]
    study = factories.launched(
        corpus, selection=Selection(most=2), template=template, factors=factors
    )
    factories.fill(study.pools.get())
    release = factories.released(study)
    ratings, labels = table(release, "ratings"), table(release, "labels")
    assert ratings.groupby(["pool", "display", "context"]).size().tolist() == [4] * 4
    assert len(ratings.merge(labels, on=["clip", "display"])) == len(ratings)
