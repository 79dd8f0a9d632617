import hashlib

import frictionless
import numpy as np
import pandas as pd
import pytest

from analysis import runs
from analysis.features.sets import SETS
from analysis.models import Release
from analysis.releases.publishing import publish
from analysis.releases.settings import Settings
from corpus.models import Consent, Segment
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from studies import designing
from studies.design import TEMPLATES
from studies.models import Participant, Trial
from studies.selection import Selection
from tests import factories
from tests.studies.stimuli import making


def table(release, name):
    return pd.read_csv(files.path(release.folder) / f"{name}.csv")


def test_tables_agree_with_the_study(study):
    factories.fill(study.pools.get(), perceive=lambda _: ["anger"])
    release = factories.released(study)
    labels, ratings, features = (table(release, name) for name in ("labels", "ratings", "features"))
    assert release.counts == {"clips": 8, "validated": 4, "ratings": 16, "raters": 4}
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
    folder = files.path(release.folder)
    assert frictionless.Package("datapackage.json", basepath=str(folder)).validate().valid
    for line in (folder / "SHA256SUMS").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest


def test_too_few_ratings_validate_nothing(study):
    factories.fill(study.pools.get())
    assert factories.released(study, min_ratings=3).counts["validated"] == 0


def test_no_name_key_or_free_text_gets_in(study):
    factories.fill(study.pools.get(), emotion_other_text="planted remark")
    private = [
        "planted remark",
        *study.corpus.actors.values_list("name", flat=True),
        *study.corpus.recordings.values_list("source_name", flat=True),
        *(
            text
            for row in Participant.objects.values_list("token", "completion_code")
            for text in row
        ),
    ]
    folder = files.path(factories.released(study).folder)
    content = "".join(file.read_text() for file in folder.iterdir())
    assert [text for text in private if text in content] == []


def test_made_up_raters_are_flagged_and_never_mixed_in(study):
    factories.fill(designing.pilot_pool(study))
    with pytest.raises(InputError, match="no ratings"):
        publish(study, False, Settings(before_deadline=True))
    factories.fill(study.pools.get(simulated=False))
    for simulated in (True, False):
        release = factories.released(study, simulated)
        assert table(release, "ratings")["simulated"].tolist() == [simulated] * 16
        readme = (files.path(release.folder) / "README.md").read_text()
        assert ("simulated raters" in readme, "synthetic recordings" in readme) == (simulated, True)


def test_consent_decides_what_is_released_and_what_is_still_served(study):
    factories.fill(study.pools.get())
    first, (gone, stays) = factories.released(study), study.corpus.actors.all()
    study.corpus.actors.filter(pk=gone.pk).update(consent=Consent.RATING)
    second = factories.released(study)
    first = Release.objects.get(pk=first.pk)
    assert (first.withdrawn, second.withdrawn, second.version) == (True, False, 2)
    assert set(table(second, "labels")["actor"]) == {stays.code}


def test_an_invalid_package_is_not_published(study):
    factories.fill(study.pools.get())
    trial = Trial.objects.first()
    Trial.objects.filter(pk=trial.pk).update(answers={**trial.answers, "cue_speed": "fast"})
    job = publish(study, False, Settings(before_deadline=True))
    factories.run_jobs(may_fail=True)
    job.refresh_from_db()
    assert "not valid" in job.error
    assert not Release.objects.exists()
    assert not list(files.path("").rglob("ratings.csv"))


def test_a_job_that_runs_twice_publishes_once(study):
    factories.fill(study.pools.get())
    factories.released(study)
    Job.objects.filter(kind="release").update(state=Job.State.CANCELLED)
    jobs.resume(Job.objects.get(kind="release"))
    factories.run_jobs()
    assert Release.objects.count() == 1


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
