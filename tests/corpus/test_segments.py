import pytest

from corpus import cutting, removal
from corpus.labels.vocabulary import labels_of
from corpus.models import ImportFile, Recording, Segment
from corpus.motion.synthetic import long_walk, repeated_trials
from corpus.removal import remove_recordings
from corpus.segments import Cut, set_segments
from corpus.storage import motion_name, original_name
from labs import files
from labs.errors import InputError
from tests import factories


@pytest.fixture
def recording(corpus):
    walks = corpus.recordings.filter(segments__action__name="walk", segments__emotion__name="anger")
    return walks.order_by("source_name").first()


def clips(recording):
    return list(recording.segments.filter(current=True).order_by("start"))


def test_cuts_inherit_the_labels_that_they_lack(recording):
    cuts = [Cut(0, 1, {"action": " Turn ", "emotion": ""}), Cut(1, 2, {"emotion": "-"})]
    first, second = set_segments(recording, cuts)
    assert clips(recording) == [first, second]
    assert (first.start, first.stop, first.action.name, first.emotion.name) == (
        0,
        30,
        "turn",
        "anger",
    )
    assert (second.action.name, second.emotion) == ("walk", None)
    assert (second.motion().positions == recording.motion().positions[30:60]).all()


def test_a_range_keeps_its_row_and_a_moved_one_gets_another(recording):
    kept, moved = set_segments(recording, [Cut(0, 1), Cut(1, 2)])
    again, new = set_segments(recording, [Cut(0, 1, {"take": "7"}), Cut(1, 2.5)])
    assert (again.pk, clips(recording)[0].take) == (kept.pk, "7")
    assert new.pk != moved.pk
    assert not Segment.objects.filter(pk=moved.pk).exists()
    assert set_segments(recording, []) == clips(recording) == [recording.segments.get()]


def test_a_segment_with_a_stimulus_is_retired_and_can_come_back(recording):
    (shown,) = set_segments(recording, [Cut(0, 1)])
    shown.stimuli.create(corpus=recording.corpus, key="k", style={}, staging={})
    set_segments(recording, [Cut(0, 2)])
    assert not Segment.objects.get(pk=shown.pk).current
    assert set_segments(recording, [Cut(0, 1)]) == clips(recording) == [shown]


def test_bad_cuts_change_nothing(recording):
    before = set_segments(recording, [Cut(0, 1)])
    for cut, cause in (
        (Cut(2, 1), "must end after"),
        (Cut(0, float("nan")), "must end after"),
        (Cut(-1, 1), "lies outside"),
        (Cut(1, 600), "lies outside"),
        (Cut(1, 1.01), "shorter than 2 frames"),
        (Cut(1.001, 2), "given twice"),
        (Cut(0, 2, {"actor": "someone else"}), "one actor"),
    ):
        with pytest.raises(InputError, match=cause):
            set_segments(recording, [Cut(1, 2, {"emotion": "new"}), cut])
    assert clips(recording) == before
    assert not recording.corpus.emotions.filter(name="new").exists()
    recording.motion_digest = ""
    with pytest.raises(InputError, match="finished video"):
        set_segments(recording, [Cut(0, 1)])


def test_a_job_cuts_what_it_can_and_notes_the_rest(cast, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "stroll_3.bvh").write_text(long_walk([90, -90], "anger").bvh)
    (folder / "knock_1.bvh").write_text(repeated_trials("knock", "anger", count=3).bvh)
    corpus = factories.imported(cast.lab, folder, pattern="{action}_{take}.bvh").corpus
    knock, stroll = corpus.recordings.order_by("source_name")

    def cut(by, again=False):
        cutting.start_cutting(corpus, [knock.pk, stroll.pk], by, again)
        factories.run_jobs()
        return [[(c.action.name, c.take) for c in clips(each)] for each in (knock, stroll)]

    walked = [
        ("stroll", "3_1"),
        ("turn left", "3_1"),
        ("stroll", "3_2"),
        ("turn right", "3_1"),
        ("stroll", "3_3"),
    ]
    assert cut("turns") == [[("knock", "1")], walked]
    assert "changed nothing" in Recording.objects.get(pk=knock.pk).notes[-1]["text"]
    assert cut("trials") == [[("knock", f"1_{n}") for n in (1, 2, 3)], walked]
    assert "cutting" not in [note["kind"] for note in Recording.objects.get(pk=knock.pk).notes]
    assert len(cut("cycles", again=True)[1]) > 5
    assert all(clip.vectors.exists() for clip in clips(stroll))
    assert labels_of(stroll.segments.get(whole=True)) == {"action": "stroll", "take": "3"}


def test_a_long_take_gets_the_same_proposal_when_thinned(cast, tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    (folder / "walk.bvh").write_text(long_walk([90], "anger", rate=120).bvh)
    recording = factories.imported(cast.lab, folder).corpus.recordings.get()
    whole = [cut.start for cut in cutting.propose(recording, "turns")]
    monkeypatch.setattr(cutting, "_BLOCK", 1)
    assert len(whole) == 3
    assert [cut.start for cut in cutting.propose(recording, "turns")] == pytest.approx(
        whole, abs=0.02
    )


def test_the_curve_is_the_same_in_blocks(recording, monkeypatch):
    file = files.path(cutting.energy_curve(recording))
    whole = file.read_bytes()
    file.unlink()
    monkeypatch.setattr(cutting, "_BLOCK", 1)
    pieced = files.path(cutting.energy_curve(recording)).read_bytes()
    assert len(whole) == recording.frames
    assert max(whole) >= 220
    assert max(abs(a - b) for a, b in zip(whole, pieced, strict=True)) <= 1


def test_removal_takes_the_files_that_nothing_else_needs(
    cast, takes, recording, django_capture_on_commit_callbacks
):
    corpus, twin = recording.corpus, factories.imported(cast.lab, takes, "Twin").corpus
    lab = cast.lab.pk
    names = original_name(lab, recording.digest), motion_name(lab, recording.motion_digest)
    for each, stay in ((corpus, True), (twin, False)):
        with django_capture_on_commit_callbacks(execute=True):
            assert remove_recordings(each, Recording.objects.filter(digest=recording.digest)) == 1
        assert [files.path(name).exists() for name in names] == [stay, stay]
    assert corpus.recordings.count() == 7
    assert factories.imported(cast.lab, takes).corpus.recordings.count() == 8


@pytest.mark.services
def test_many_go_in_turns_with_their_stimuli_and_labels(
    corpus, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(removal, "TURN", 3)
    clip = Segment.objects.filter(emotion__name="anger").last()
    stimulus = corpus.stimuli.create(segment=clip, key="a" * 64, duration=1)
    kept = [stimulus.file_name, f"labs/{corpus.lab_id}/shown/{stimulus.key}-1.npy"]
    with files.saving() as draft_of:
        for name in kept:
            draft_of(name).write_bytes(b"x")
    with django_capture_on_commit_callbacks(execute=True):
        angry = Recording.objects.filter(segments__emotion__name="anger")
        assert remove_recordings(corpus, angry) == 4
    assert [emotion.name for emotion in corpus.emotions.all()] == ["sadness"]
    assert (Segment.objects.count(), ImportFile.objects.count()) == (4, 4)
    assert files.missing(kept) == set(kept)


def test_what_a_study_uses_is_not_removed(study):
    with pytest.raises(InputError, match="the study 'Our study' uses"):
        remove_recordings(study.corpus, Recording.objects.all())
    assert Recording.objects.count() == 8
