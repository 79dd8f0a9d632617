import pytest

from corpus.labels.vocabulary import Vocabulary
from corpus.studio import cues, material, sheets
from labs.errors import InputError
from tests.corpus.studio import kit
from tests.corpus.studio.kit import cue


@pytest.fixture
def log(corpus):
    material.add_starter_set(corpus)
    return kit.drawn(corpus, [kit.long_take(corpus).actor])[0].logs.create()


def spans(log):
    return [(t.start - kit.BEGAN, t.end - kit.BEGAN, t.labels["take"]) for t in cues.takes_of(log)]


def test_takes_come_from_cues_sent_twice_and_out_of_order(log):
    sent = [cue("start", 1), cue("clap", 2), cue("start", 3), cue("stop", 4), cue("discard", 5)]
    sent += [cue("start", 6), cue("stop", 8), cue("start", 9, 1), cue("discard", 10, 1)]
    sent += [cue("start", 11, 1), cue("stop", 11.1, 1), cue("start", 12, 2)]
    cues.record(log, sent[::-1])
    cues.record(log, sent)
    assert log.cues.count() == len(sent)
    assert spans(log) == [(1, 3, "1"), (6, 8, "2")]


def test_the_spare_scenario_labels_its_take(log):
    index, step = next((i, s) for i, s in enumerate(log.sheet.steps) if s["spare"])
    cues.record(log, [cue("start", 0, index, spare=True), cue("stop", 1, index)])
    assert cues.takes_of(log)[0].labels["scenario"] == step["spare"]["scenario"]


def test_a_label_renamed_after_the_session_is_not_revived(log):
    cues.record(log, [cue("start", 0), cue("stop", 1)])
    log.sheet.corpus.emotions.filter(name=log.sheet.steps[0]["emotion"]).update(name="renamed")
    assert cues.takes_of(log)[0].labels["emotion"] == "renamed"


def test_fades_belong_to_no_take(log):
    corpus, actor = log.sheet.corpus, log.sheet.actor
    pieces = [kit.piece(corpus, "joy"), kit.piece(corpus, "anger")]
    played = sheets.draw_music_sheets(corpus, [actor], pieces, sheets.MusicPlan(1))[0].logs.create()
    cues.record(played, [cue("start", 0), cue("start", 40, 1), cue("stop", 75, 1)])
    assert spans(played) == [(3, 40, "1"), (43, 75, "1")]


@pytest.mark.parametrize(
    "fault",
    [{"at": float("nan")}, {"step": 9999}, {"step": -1}, {"kind": "x"}, {"key": "x"}, {"at": "1"}],
)
def test_a_faulty_cue_is_refused(log, fault):
    with pytest.raises(InputError, match="not cues"):
        cues.record(log, [cue("start", 0) | fault])


def test_a_log_cuts_a_recording_from_its_clap(log):
    recording = kit.long_take(log.sheet.corpus)
    recording.actor = Vocabulary(recording.corpus).actor("")
    recording.save()
    sent = [cue("start", 0), cue("stop", 5), cue("clap", 100), cue("start", 100.5, 1)]
    sent += [cue("stop", 101.5, 1), cue("start", 102, 2), cue("stop", 900, 2)]
    cues.record(log, sent)
    fit = cues.attach(recording, log.cues.get(kind="clap"), 0.5)
    assert (fit.outside, fit.trimmed) == (1, 1)
    second, third = ((step["emotion"], step["action"], "1") for step in log.sheet.steps[1:3])
    assert kit.clips(recording) == [(1, 2, *second), (2.5, recording.duration, *third)]
    recording.refresh_from_db()
    assert recording.actor == log.sheet.actor


def test_a_log_that_does_not_fit_changes_nothing(log):
    cues.record(log, [cue("start", 0), cue("stop", 1)])
    corpus, first = log.sheet.corpus, log.cues.first()
    with pytest.raises(InputError, match="No take of this log falls"):
        cues.attach(kit.long_take(corpus), first, 500)
    with pytest.raises(InputError, match="another actor"):
        cues.attach(corpus.recordings.exclude(actor=log.sheet.actor).first(), first, 0)
    assert corpus.recordings.filter(segments__whole=False).count() == 0
    with pytest.raises(InputError, match="Delete its logs first"):
        sheets.remove_sheet(log.sheet)
