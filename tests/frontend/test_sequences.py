import json

import pytest

from analysis.classifying import analysing
from analysis.continuous import searching
from analysis.models.sequences import Master, Proposal
from corpus.models import Consent, Segment
from kinesphere import cli, startup
from tests.continuous_takes import ORDER, half_labelled
from tests.factories import imported, run_jobs


@pytest.fixture
def corpus(cast, tmp_path):
    return half_labelled(cast.lab, tmp_path / "takes")


def test_a_search_proposes_cuts_and_changes_no_clip(console, corpus, cast):
    tab, clips = f"/corpora/{corpus.pk}/sequences/", set(Segment.objects.clips(corpus))
    console.post(f"{tab}hands", {"either_hand": ["knock", "throw"]})
    assert sorted(a.name for a in corpus.actions.filter(either_hand=True)) == ["knock", "throw"]
    assert "no clip shows" in console.post(tab, {"order": "bow", "adaptation": 0}).text.lower()
    console.post(tab, {"order": " ; ".join(ORDER).upper(), "adaptation": 2})
    run_jobs()
    assert set(Segment.objects.clips(corpus)) == clips
    assert console.get(tab).text.count("Accept or mend") == 4
    report = corpus.runs.get(kind="sequences").report
    tables = {t["name"]: t["rows"] for section in report["sections"] for t in section["tables"]}
    assert tables.keys() >= {"models", "rounds", "primitives", "gaussian"}
    assert tables["adaptation"][2] == ["M2", 4, 1.0]
    assert report["made_up"]

    take = Proposal.objects.first().recording
    cuts = console.get(f"/recordings/{take.pk}/proposal?by=actions").json()["cuts"]
    assert [cut["labels"]["action"] for cut in cuts] == ORDER
    assert console.get(f"/recordings/{take.pk}/timeline/").status_code == 200
    corpus.actors.filter(pk=take.actor_id).update(consent=Consent.WITHDRAWN)
    assert console.get(f"/recordings/{take.pk}/timeline/").status_code == 404
    assert console.get(tab).text.count("Accept or mend") == 2


def test_phases_are_marked_once_and_reach_every_clip(console, corpus, cast):
    action = f"/actions/{corpus.actions.get(name='knock').pk}/"
    console.post(f"{action}align")
    run_jobs()
    twice = console.post(f"{action}phases/", {"start": ["5", "5"], "name": ["a", "b"]})
    assert "of its own" in twice.text
    console.post(f"{action}phases/", {"start": ["70", "", "0"], "name": ["=lower", "", "raise"]})
    assert Master.objects.get().phases == [[0, "raise"], [70, "=lower"]]
    rows = [line.split(",") for line in console.get(f"{action}phases.csv").text.splitlines()[1:]]
    assert [row[2] for row in rows] == ["raise", "'=lower"] * 8
    clip = Segment.objects.get(pk=rows[0][0])
    assert clip.begins < float(rows[0][4]) == float(rows[1][3]) < clip.ends

    console.force_login(cast.outsider)
    assert console.post(f"{action}align").status_code == 404
    assert {console.get(action + page).status_code for page in ("phases/", "phases.csv")} == {404}


def test_the_command_finds_a_file_s_actions(corpus, cast, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(startup, "open_database", lambda: None)
    corpus.actions.exclude(name="sit down").update(either_hand=True)
    file = str(tmp_path / "takes" / "3-anger.bvh")
    cli.main(["segment", file, "--by", "actions", "--corpus", "takes", "--lab", "Ours", "--json"])
    assert [each["label"] for each in json.loads(capsys.readouterr().out)["segments"]] == ORDER


def test_an_unlabelled_corpus_names_the_next_step(console, cast):
    tab = f"/corpora/{cast.lab.corpora.create(name='Empty').pk}/sequences/"
    assert "No clip has an action yet" in console.get(tab).text


def test_a_tiny_corpus_without_raw_takes_still_gets_its_reports(cast, takes):
    tiny = imported(cast.lab, takes).corpus
    searching.start(tiny, "walk, knock")
    for kind in ("recognition", "model"):
        analysing.start(tiny, kind, method="svm")
    run_jobs()
    assert tiny.runs.get(kind="sequences").summary == {"takes": 0, "segments": 0}
    assert "bias" in tiny.runs.get(kind="learning-recognition").summary
    assert tiny.classifiers.get().method == "svm"
