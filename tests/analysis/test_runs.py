import pandas as pd
import pytest

from analysis import erasing, runs
from analysis.reports import perception
from corpus.labels.vocabulary import relabel
from corpus.models import Consent, Segment
from labs import files
from studies import designing, taking
from studies.models import new_secret
from tests import factories


@pytest.fixture(autouse=True)
def small_analyses(monkeypatch):
    """Drawing is most of their time, and the other sections have tests of their own."""
    monkeypatch.setattr(runs, "TREES", 20)
    read = perception.recognition.by_clip, perception.profiles.cue_profiles
    monkeypatch.setattr(
        perception, "_SECTIONS", (*read, perception.methods.raters, perception.methods.methods)
    )


def analysed(study, simulated):
    runs.update_results(study, simulated)
    factories.run_jobs()
    return runs.latest_perception(study, simulated)


def test_people_and_simulated_raters_are_counted_apart(study):
    factories.fill(study.pools.get(), perceive=lambda _: ["anger"])
    factories.fill(designing.pilot_pool(study))
    people, simulated = analysed(study, False), analysed(study, True)
    assert people.report["sections"][0]["figures"][0]["data"]["counts"] == [
        [4, 0, 0, 0],
        [4, 0, 0, 0],
    ]
    assert (people.summary["accuracy"], simulated.summary["accuracy"]) == (0.5, 1)
    assert "simulated raters" in files.path(simulated.file_name("confusion.svg")).read_text()
    assert "simulated" not in files.path(people.file_name("confusion.svg")).read_text()


def test_results_are_kept_until_a_label_changes(study):
    factories.fill(study.pools.get())
    analysed(study, False)
    assert runs.latest_forest(study.corpus).report["summary"]["grouped_by"] == "actor"
    assert runs.update_results(study, False) == []
    relabel(study.corpus, {Segment.objects.first(): {"emotion": r"$\oops$ <b>"}})
    figure = files.path(analysed(study, False).file_name("cue-profiles.svg")).read_text()
    assert r"$\oops$ &lt;b&gt;" in figure


def test_a_report_is_stale_once_a_rater_or_an_actor_comes_or_goes(study):
    factories.fill(study.pools.get())
    seen = [runs.perception_inputs(study, False)]
    study.participants.filter(pk=study.participants.first().pk).update(exclusion="Asleep")
    seen.append(runs.perception_inputs(study, False))
    study.participants.filter(pk=study.participants.last().pk).update(state="withdrawn")
    seen.append(runs.perception_inputs(study, False))
    study.corpus.actors.filter(pk=study.corpus.actors.first().pk).update(consent=Consent.WITHDRAWN)
    seen.append(runs.perception_inputs(study, False))
    assert len(set(seen)) == 4
    factories.fill(designing.pilot_pool(study))
    assert runs.perception_inputs(study, False) == seen[-1]


def test_without_actors_the_forest_holds_out_actions_and_says_so(study):
    relabel(study.corpus, {segment: {"actor": ""} for segment in Segment.objects.all()})
    analysed(study, False)
    text = runs.latest_forest(study.corpus).report["sections"][0]["text"]
    assert "never saw its action" in text
    assert "the same people may be on both sides" in text


def test_nothing_stored_keeps_a_withdrawn_rater_s_words(client, study):
    factories.fill(study.pools.get(), emotion_other_text="plantedword")
    report, release = analysed(study, False), factories.released(study)
    assert "plantedword" in files.path(runs.stored_file(report, "report.html")).read_text()
    client.post(f"/p/{study.participants.first().token}/withdraw/")
    assert runs.latest_perception(study, False) is None
    assert not files.path(report.file_name()).exists()
    assert not files.path(release.folder).exists()
    assert analysed(study, False).summary["raters"] == 3


def test_a_report_is_not_kept_if_one_of_its_raters_withdrew_meanwhile(study, monkeypatch):
    factories.fill(study.pools.get())
    store = runs.store

    def late(run, report):
        erasing.withdraw(study.participants.first())
        return store(run, report)

    monkeypatch.setattr(runs, "store", late)
    runs.update_results(study, False)
    factories.run_jobs(may_fail=True)
    assert runs.latest_perception(study, False) is None


def test_an_adaptive_release_takes_vote_shares_from_the_first_ratings(corpus):
    design = {"allocation": "adaptive", "ratings_per_clip": 12, "clips_per_rater": 8}
    study = factories.launched(corpus, template="forced-choice", **design)
    pool = study.pools.get()
    factories.rate_all(taking.enrol(pool, new_secret()), lambda _: ["sadness"])
    factories.fill(pool, perceive=lambda _: ["anger"])
    labels = pd.read_csv(files.path(factories.released(study).folder) / "labels.csv")
    assert (labels["ratings"] > 3).all()
    assert set(labels["perceived"]) == {"anger"}
    assert labels["share_anger"].tolist() == pytest.approx([2 / 3] * 8)
