import pytest

from analysis import runs
from corpus.labels.vocabulary import relabel
from corpus.models import Segment
from labs import files
from studies import designing
from tests import factories


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(runs, "TREES", 20)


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


def test_without_actors_the_forest_holds_out_actions_and_says_so(study):
    relabel(study.corpus, {segment: {"actor": ""} for segment in Segment.objects.all()})
    analysed(study, False)
    text = runs.latest_forest(study.corpus).report["sections"][0]["text"]
    assert "never saw its action" in text
    assert "the same people may be on both sides" in text
