import json
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from corpus.labels.correcting import read_corrections
from corpus.labels.renaming import rename
from corpus.labels.vocabulary import Vocabulary, WidensConsent, labels_of, relabel
from corpus.models import Consent, Segment
from corpus.segments import Cut, set_segments
from kinesphere import cli, startup
from labs.errors import InputError


@pytest.fixture
def whole(corpus):
    return Segment.objects.filter(emotion__name="anger", action__name="walk").first()


def labels(recording, field):
    """Of the whole segment, then of those cut from it."""
    return [
        labels_of(s).get(field) for s in Segment.objects.filter(recording=recording).order_by("pk")
    ]


def test_a_sheet_reaches_cut_clips_except_in_their_own_labels(corpus, whole):
    recording = whole.recording
    set_segments(recording, [Cut(0, 1), Cut(1, 2, {"action": "turn"})])
    sheet = f"file,emotion,action,actor\n{recording.source_name},Joy,stroll,\nlost.bvh,joy,,"
    done = read_corrections(corpus, "", "new.csv", sheet.encode())
    assert (len(relabel(corpus, done.labels)), done.missing) == (2, ["lost.bvh"])
    assert labels(recording, "emotion") == ["joy"] * 3
    assert labels(recording, "action") == ["stroll", "stroll", "turn"]
    assert labels(recording, "actor")[0] == recording.actor.name
    assert relabel(corpus, done.labels) == []


def test_a_preview_only_reads(corpus, whole):
    with CaptureQueriesContext(connection) as queries:
        (change,) = relabel(corpus, {whole: {"emotion": "Joy"}}, keep=False)
    assert change.labels == {"emotion": ("anger", "joy")}
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]


def test_clips_that_are_cut_while_it_plans_get_the_new_label_too(corpus, whole, monkeypatch):
    def lock_after_another_has_cut(corpus):
        set_segments(whole.recording, [Cut(0, 1)])
        return Vocabulary(corpus)

    monkeypatch.setattr("corpus.labels.vocabulary.Vocabulary", lock_after_another_has_cut)
    relabel(corpus, {whole: {"emotion": "joy"}})
    assert labels(whole.recording, "emotion") == ["joy", "joy"]


def test_the_recording_follows_only_when_all_its_clips_change(corpus, whole):
    one, other = set_segments(whole.recording, [Cut(0, 1), Cut(1, 2)])
    relabel(corpus, {one: {"emotion": "jyo", "action": "run"}, other: {"action": "run"}})
    assert labels(whole.recording, "emotion") == ["anger", "jyo", "anger"]
    assert labels(whole.recording, "action") == ["run"] * 3
    relabel(corpus, {one: {"emotion": ""}})
    assert [emotion.name for emotion in corpus.emotions.all()] == ["anger", "sadness"]


def test_a_change_of_actor_widens_consent_only_when_told_to(corpus, whole):
    old = whole.recording.actor
    other = corpus.actors.exclude(pk=old.pk).get()
    corpus.actors.filter(pk=other.pk).update(consent=Consent.RELEASE)
    change = {whole: {"actor": other.name.upper(), "emotion": "joy"}}
    with pytest.raises(WidensConsent):
        relabel(corpus, change)
    with pytest.raises(WidensConsent):
        rename(corpus, "actor", old.pk, other.name)
    assert (old.recordings.count(), labels(whole.recording, "emotion")) == (4, ["anger"])
    relabel(corpus, change, widen_consent=True)
    assert other.recordings.count() == 5
    corpus.actors.filter(pk=old.pk).update(consent=Consent.WITHDRAWN)
    with pytest.raises(WidensConsent):
        relabel(corpus, {old.recordings.first().segments.get(): {"actor": "someone new"}})
    with pytest.raises(InputError, match="has withdrawn"):
        rename(corpus, "actor", old.pk, other.name, widen_consent=True)


def test_renaming_and_merging(corpus):
    anger, sadness = corpus.emotions.all()
    corpus.emotions.filter(pk=anger.pk).update(definition="Hot.")
    scenario = corpus.scenarios.create(name="queue", emotion=anger)
    assert rename(corpus, "emotion", sadness.pk, " Grief") is False
    assert rename(corpus, "emotion", anger.pk, "GRIEF") is True
    grief = corpus.emotions.get()
    assert (grief.name, grief.definition, grief.segments.count()) == ("grief", "Hot.", 8)
    assert grief.scenarios.get() == scenario


def test_studies_and_releases_keep_their_meaning(study):
    corpus = study.corpus
    with pytest.raises(InputError, match="must keep its name"):
        rename(corpus, "emotion", corpus.emotions.first().pk, "rage")
    made_up = {"synthetic": True, "simulated": True, "counts": {}, "files": []}
    release = study.releases.create(version=1, built_by=uuid4(), published_at=now(), **made_up)
    release.actors.set(corpus.actors.all())
    one, other = corpus.actors.all()
    rename(corpus, "actor", one.pk, other.name)
    assert list(release.actors.all()) == [other]
    relabel(corpus, {segment: {"actor": "New"} for segment in Segment.objects.all()})
    assert release.actors.filter(name="New", consent=Consent.UNRECORDED).exists()


def test_a_joined_stimulus_in_a_study_keeps_to_one_actor(study):
    stimulus = study.stimuli.first()
    same = Segment.objects.filter(recording__actor=stimulus.segment.recording.actor)
    sequel = stimulus.sequels.create(segment=same.exclude(pk=stimulus.segment_id)[0], position=1)
    with pytest.raises(InputError, match="joined to other clips"):
        relabel(study.corpus, {sequel.segment: {"actor": "New"}})
    both = {segment: {"actor": "New"} for segment in stimulus.segments()}
    assert len(relabel(study.corpus, both)) == 2


def test_the_command(corpus, whole, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(startup, "open_database", lambda: None)
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)

    def run(*arguments):
        code = cli.main(["label", "--corpus", "takes", "--lab", "Ours", "--json", *arguments])
        return code, json.loads(capsys.readouterr().out)

    name, sheet = whole.recording.source_name, tmp_path / "sheet.csv"
    sheet.write_text(f"file;start;end;emotion\n{name};0;1,5;joy")
    assert run("--labels", str(sheet), "--preview")[1]["changed"] == 1
    assert labels(whole.recording, "emotion") == ["anger"]
    clip = {"file": name, "start": 0, "end": 1.5, "emotion": "joy"}
    assert run("--segments", str(sheet)) == (
        0,
        {"missing": [], "recordings": 1, "segments": [clip]},
    )
    assert labels(whole.recording, "emotion") == ["anger", "joy"]
    corpus.actors.update(consent=Consent.WITHDRAWN)
    code, said = run("--pattern", "{actor}.bvh")
    assert (code, "--widen-consent" in said["error"]) == (1, True)
    assert run()[0] == 1
