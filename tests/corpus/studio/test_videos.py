from fractions import Fraction

import av
import pytest

from corpus.models import Consent
from corpus.models.studio import ReferenceVideo
from corpus.removal import remove_recordings
from corpus.segments import Cut, set_segments
from corpus.studio import videos
from corpus.studio.timecodes import seconds_until
from labs import files
from labs.errors import InputError
from tests.corpus.studio import kit
from tests.corpus.test_video import film, number, watch
from tests.factories import run_jobs

NTSC = 30000 / 1001


@pytest.fixture
def take(corpus):
    recording = kit.long_take(corpus)
    set_segments(recording, [Cut(0.4, 1.2), Cut(2, 3)])
    return recording


def attached(take, path, offset=None, timecode=""):
    (video,) = videos.attach_videos(take, [(path.name, path)], offset, timecode)
    run_jobs()
    return video


def shown(video):
    """The numbers drawn on the frames of each cut."""
    cuts = videos.cuts_of(video)
    assert len(list(files.path(video.folder).glob("cuts/*"))) == len(cuts)
    return [[number(image) for image in watch(files.path(cut.file))[1]] for cut in cuts]


def test_cuts_show_their_segments_frames_and_follow_them(
    take, tmp_path, django_capture_on_commit_callbacks
):
    source = film(tmp_path / "side.mp4", tone=0)
    video = attached(take, source, offset=0.6)
    assert shown(video) == [[*range(25, 45)], [*range(65, 90)]]
    with av.open(str(files.path(videos.cuts_of(video)[0].file))) as cut:
        assert len(cut.streams.audio) == 1
    with django_capture_on_commit_callbacks(execute=True):
        set_segments(take, [Cut(1, 1.4), Cut(2, 3)])
    run_jobs()
    assert shown(video) == [[*range(40, 50)], [*range(65, 90)]]
    videos.move_video(video, -1.2)
    run_jobs()
    assert shown(video) == [[*range(5)], [*range(20, 45)]]
    assert videos.cuts_of(video)[0].late == pytest.approx(0.2)
    assert files.path(video.original).read_bytes() == source.read_bytes()


def test_a_time_code_places_the_take(take, tmp_path):
    source = film(tmp_path / "side.mov", tags={"timecode": "10:41:59:20"})
    assert shown(attached(take, source, timecode="10:42:00:05"))[0] == [*range(20, 40)]


def test_a_drop_frame_time_code_skips_its_numbers(take, tmp_path):
    rate = Fraction(30000, 1001)
    source = film(tmp_path / "side.mov", rate=rate, tags={"timecode": "10:41:59;20"})
    assert attached(take, source, timecode="10:42:00:05").offset == pytest.approx(13 / NTSC)


@pytest.mark.parametrize(
    ("typed", "first", "rate", "drop", "seconds"),
    [
        ("00:00:01:00", 86399, 25, False, 2),
        ("9:59:59:00", 36000, 25, False, -1),
        ("01:00:00:00", 0, NTSC, False, 3603.6),
        ("01:00:00;00", 0, NTSC, True, 107892 / NTSC),
    ],
)
def test_time_codes_become_real_seconds(typed, first, rate, drop, seconds):
    assert seconds_until(typed, first, rate, drop) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("offset", "timecode", "cause"),
    [(None, "10:00:00:00", "no time code"), (50, "", "do not overlap"), (None, "", "either")],
)
def test_a_video_that_cannot_be_placed_is_refused(take, tmp_path, offset, timecode, cause):
    with pytest.raises(InputError, match=f"side.mp4: .*{cause}"):
        attached(take, film(tmp_path / "side.mp4"), offset, timecode)
    assert not ReferenceVideo.objects.exists()
    assert not list(files.path("labs").glob("*/reference"))


def test_files_go_with_their_recording_but_stay_for_another_take(
    take, tmp_path, django_capture_on_commit_callbacks
):
    video = attached(take, film(tmp_path / "side.mp4"), 0)
    other = attached(
        take.corpus.recordings.exclude(pk=take.pk).first(), files.path(video.original), 1
    )
    videos.cut_again(video)
    with django_capture_on_commit_callbacks(execute=True):
        remove_recordings(take.corpus, take.corpus.recordings.filter(pk=take.pk))
    run_jobs()
    assert not files.path(video.folder).exists()
    assert files.path(other.original).read_bytes() == (tmp_path / "side.mp4").read_bytes()


def test_nothing_is_shown_of_an_actor_who_has_withdrawn(take, tmp_path, console):
    video = attached(take, film(tmp_path / "side.mp4"), 0)
    cut = f"cuts/{videos.cuts_of(video)[0].segment.pk}.mp4"
    addresses = [f"/reference-videos/{video.pk}/{each}" for each in ("original", cut)]
    assert [console.get(each).status_code for each in addresses] == [200, 200]
    take.corpus.actors.update(consent=Consent.WITHDRAWN)
    assert [console.get(each).status_code for each in addresses] == [404, 404]
