import av
import pytest

from corpus.labels.vocabulary import labels_of
from corpus.models import Consent, Corpus, Segment
from corpus.storage import original_name
from labs import files
from labs.errors import InputError
from studies.models import Stimulus, VideoUpload
from studies.stimuli import keeping, render_parts, shown_motions, uploading, with_further_trials
from tests.factories import run_jobs
from tests.studies.stimuli.making import NAME, arrived, clips, film, planned, uploaded


@pytest.fixture
def films(cast):
    return cast.lab.corpora.create(name="Films")


def labels(corpus):
    videos = Segment.objects.clips(corpus, videos=True)
    return {clip.recording.source_name: labels_of(clip) for clip in videos}


def test_a_video_is_cleaned_and_its_original_kept(cast, films, tmp_path):
    original = film(tmp_path / "a.mov").read_bytes()
    upload = uploaded(cast.owner, films, {"jane angry.mov": original})
    stimulus, recording = films.stimuli.get(), films.recordings.get()
    video = files.path(stimulus.file_name)
    with av.open(str(video)) as container:
        assert [stream.type for stream in container.streams] == ["video"]
    assert NAME.encode() in original
    assert NAME.encode() not in video.read_bytes()
    assert "jane" not in stimulus.file_name
    assert recording.digest not in stimulus.file_name
    assert files.path(original_name(cast.lab.pk, recording.digest)).read_bytes() == original
    assert (stimulus.kind, stimulus.duration, stimulus.segment.duration) == ("uploaded", 1, 1)
    assert (recording.motion_digest, stimulus.segment.whole, clips(films)) == ("", True, [])
    assert not files.path(upload.folder).exists()

    clip = stimulus.segment
    assert with_further_trials(films.pk, [clip.pk], 4) == [[clip.pk]]
    assert planned(films, [[clip]]) == [stimulus]
    assert (render_parts([stimulus]), shown_motions(stimulus)) == ([], [])
    with pytest.raises(InputError, match="cannot be joined"):
        planned(films, [[clip, clip]])


@pytest.mark.parametrize(
    ("source", "extra"),
    [
        ({"pattern": "{emotion}/{actor}.mp4"}, {}),
        ({"sheet_name": "s.csv", "sheet": b"Videos\n\nFILE;Subject;Emotion\nAnn;Ann;JOY\n"}, {}),
        ({}, {"Labels.csv": b"file,actor,emotion\njoy/Ann.mp4,Ann,joy\n", ".DS_Store": b"x"}),
        ({"labels": {"actor": " Ann", "emotion": "Joy", "action": "Walk"}}, {}),
    ],
)
def test_each_way_of_labelling_gives_the_same(cast, films, source, extra):
    source = {"labels": {"emotion": "fear", "action": "walk"}, **source}
    upload = uploaded(cast.owner, films, {"joy/Ann.mp4": 50, **extra}, **source)
    assert labels(films) == {"joy/Ann.mp4": {"actor": "Ann", "emotion": "joy", "action": "walk"}}
    assert uploading.outcome(upload)["failed"] == []


def test_a_bad_file_fails_alone_and_uploading_again_adds_nothing(cast, films, tmp_path):
    whole = film(tmp_path / "a.mp4").read_bytes()
    contents = {"a.mp4": whole, "b.mp4": whole[:900], "c.zip": b"", "d.mp4": whole, "e.mp4": 9}
    first = uploading.outcome(uploaded(cast.owner, films, contents))
    assert [row["file"] for row in first["failed"]] == ["b.mp4", "c.zip"]
    assert "not a whole video" in first["failed"][0]["reason"]
    assert "Unpack it" in first["failed"][1]["reason"]
    assert first["identical"] == [{"file": "d.mp4", "same_as": "a.mp4"}]
    again = uploading.outcome(uploaded(cast.owner, films, {"a.mp4": whole}, labels={"actor": "Bo"}))
    assert again["counts"] == {"pending": 0, "imported": 0, "duplicate": 1, "failed": 0}
    assert labels(films) == {"a.mp4": {}, "e.mp4": {}}
    assert (films.stimuli.count(), films.actors.count()) == (2, 1)


def test_videos_stay_out_of_a_made_up_corpus_and_away_from_a_withdrawn_actor(cast, films):
    films.actors.create(name="Ann", code="A-GONE", consent=Consent.WITHDRAWN)
    upload = uploaded(cast.owner, films, {"a.mp4": 1}, labels={"actor": "ANN"})
    assert upload.files.get().reason == "Its actor has withdrawn."
    late = VideoUpload(corpus=films, folder=arrived(cast.owner, {"a.mp4": 1})[1])
    uploading.start(late)
    Corpus.objects.update(synthetic=True)
    run_jobs()
    assert late.files.get().reason == uploading.NOT_MADE_UP
    with pytest.raises(InputError, match="made up"):
        uploaded(cast.owner, Corpus.objects.get(), {"a.mp4": 1})
    assert not films.recordings.exists()
    assert not files.path(f"labs/{cast.lab.pk}").exists()


def test_an_upload_is_deleted_only_by_name_and_only_while_unused(cast, films):
    uploaded(cast.owner, films, {"a.mp4": 1})
    stimulus = films.stimuli.get()
    assert keeping.delete_unused(films.stimuli.all()) == 0
    copy = films.stimuli.create(segment=stimulus.segment, kind="catch", key="0" * 64)
    draft = films.studies.create(title="Draft", design={})
    draft.items.create(stimulus=copy)
    with pytest.raises(InputError, match="no study uses"):
        keeping.delete_upload(stimulus)
    assert Stimulus.objects.count() == 2
    draft.delete()
    keeping.delete_upload(stimulus)
    assert not films.recordings.exists()
    assert [p for p in files.path(f"labs/{cast.lab.pk}").rglob("*") if p.is_file()] == []
