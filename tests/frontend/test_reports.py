import uuid

import pytest

from analysis import runs
from analysis.models import Run
from analysis.reports.model import Report
from labs import files
from studies.design import from_template
from studies.models import Participant
from tests import factories


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(runs, "TREES", 5)


def test_a_report_over_rest_goes_stale_and_shows_the_excluded(console, cast, study):
    address = f"/api/v1/studies/{study.pk}/report/"
    assert console.post(address).status_code == 400
    factories.fill(study.pools.get())
    assert console.post(address).json()["job"]["state"] == "queued"
    factories.run_jobs()
    run = console.get(address).json()["run"]
    assert (run["stale"], run["summary"]["hit_rate"]) == (False, 1)
    urls = {file["name"]: file["url"] for file in run["files"]}
    assert console.get(urls["confusion.pdf"]).getvalue().startswith(b"%PDF")
    Participant.objects.filter(pk=study.participants.first().pk).update(exclusion="Asleep")
    assert console.get(address).json()["run"]["stale"]
    console.post(f"/studies/{study.pk}/results/")
    factories.run_jobs()
    assert "With the excluded raters" in console.get(f"/studies/{study.pk}/results/").text
    console.force_login(cast.outsider)
    assert {console.get(each).status_code for each in (address, urls["confusion.pdf"])} == {404}


@pytest.mark.parametrize(
    ("template", "hit_rate"), [("forced-choice", 1), ("valence-arousal", None)]
)
def test_other_designs_are_reported_and_released(corpus, template, hit_rate):
    study = factories.launched(corpus, template=template)
    factories.fill(study.pools.get())
    runs.update_results(study, False)
    assert factories.released(study).counts["validated"] == (8 if hit_rate else 0)
    assert runs.latest_perception(study, False).summary["hit_rate"] == hit_rate


def test_a_sheet_from_elsewhere(console, cast):
    batch = uuid.uuid4()
    sheet = (
        b"rater,stimulus,intended,response\n1,a,joy,joy\n2,a,joy,fear\n1,b,fear,fear\n2,b,fear,fear"
    )
    console.put(f"/uploads/{batch}?name=mine.csv", sheet)
    assert console.post("/ratings/", {"batch": batch, "lab": cast.lab.pk}).status_code == 302
    factories.run_jobs()
    run = Run.objects.get()
    assert "mine.csv" in console.get("/ratings/").text
    assert "single ratings is 75.0%" in console.get(f"/runs/{run.pk}/").text
    assert console.post(f"/runs/{run.pk}/delete/").status_code == 302
    assert not files.exists(run.file_name())
    assert not any("mine.csv" in console.get(page).text for page in ("/ratings/", "/jobs/"))


def test_conditions_demographics_and_free_labels_reach_the_report(corpus):
    template = from_template("emilya", ["anger", "sadness"])
    factors = [{"name": "context", "levels": ["Alone", "Watched"], "within": False}]
    study = factories.launched(corpus, factors=factors, demographics=template.demographics)
    factories.fill(study.pools.get(), **{f"{template.label_key}_other_text": "Bored."})
    asked = next(question for question in template.demographics if question.type == "single")
    given = {c.name: None for question in template.demographics for c in question.columns()}
    study.participants.update(demographics=given | {asked.key: asked.items[0][1]})
    runs.update_results(study, False, reference="sadness")
    release = factories.released(study)
    run = runs.latest_perception(study, False)
    tables = {table.name: table.rows for table in Report.load(run.report).tables}
    assert tables["contrasts"][0][:4] == ["Context", "Alone", "Watched", "Hit rate"]
    assert tables["free-labels"][0] == ["anger", "bored (16)"]
    assert [asked.items[0][1], 8, 1] in [row[1:] for row in tables["demographics"]]
    assert run.summary["reference"] == "sadness"
    released = files.path(f"{release.folder}/ratings.csv").read_text()
    assert released.startswith("rater,clip,position,pool,context,")
    assert "Bored" not in released
