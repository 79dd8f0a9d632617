import socket
from fractions import Fraction

import av
import numpy as np
import pytest

from corpus import video
from corpus.video import VideoFacts, probe, to_image, transcode
from labs.errors import InputError

SECRET = "Jane Example"


def picture(index, width, height):
    """The frame's number as eight bars, with a red top left corner."""
    bars = index >> np.arange(width) * 8 // width & 1
    pixels = np.tile((60 + 120 * bars[:, None]).astype(np.uint8), (height, 1, 3))
    pixels[: height // 4, : width // 4] = (200, 40, 40)
    return pixels


def film(path, codec="libx264", *, size=(160, 96), rate=25, times=None, tone=None, **details):
    """A lab's video: four seconds, unless `times` gives each frame's. A tone starts at `tone`."""
    with av.open(str(path), "w", container_options=details.get("muxer", {})) as container:
        container.metadata.update(title=SECRET, **details.get("tags", {}))
        stream = container.add_stream(codec, rate, details.get("options", {}))
        stream.width, stream.height = size
        stream.pix_fmt = details.get("pix_fmt", "yuv420p")
        stream.codec_context.time_base = tick = Fraction(1, 1000) if times else 1 / Fraction(rate)
        for name, value in details.get("codec_context", {}).items():
            setattr(stream.codec_context, name, value)
        if "rotation" in details:
            stream.set_display_rotation(details["rotation"], hflip=details.get("mirror", False))
        audio = None if tone is None else container.add_stream("aac", 44100, layout="mono")
        for index, time in enumerate(times or np.arange(round(4 * rate)) / float(rate)):
            frame = av.VideoFrame.from_ndarray(picture(index, *size), "rgb24")
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if audio:
            clock = np.arange(4 * 44100) / 44100
            wave = (np.sin(3000 * clock) * (clock >= tone) / 2).astype(np.float32)
            sound = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
            sound.sample_rate, sound.pts = 44100, 0
            container.mux(audio.encode(sound) + audio.encode(None))
    return path


def watch(path):
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
    return [frame.time for frame in frames], [np.array(to_image(frame), int) for frame in frames]


def number(image):
    return int((image[-8, 10::20, 0] > 120) @ 2 ** np.arange(8))


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "clean.mp4"


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.mov", "mpeg4"),
        ("a.mkv", "libx264"),
        ("a.webm", "libvpx"),
        ("a.avi", "mpeg4"),
        ("b.avi", "libx264"),
        ("a.mts", "libx264"),
        ("a.mpg", "mpeg2video"),
        ("a.wmv", "wmv2"),
        ("a.flv", "libx264"),
    ],
)
def test_common_containers_give_the_same_pictures_whole_or_cut(tmp_path, out, name, codec):
    source = film(tmp_path / name, codec)
    facts = transcode(source, out)
    assert facts == probe(out) == VideoFacts(pytest.approx(4, abs=0.09), 160, 96, 25)
    times, images = watch(out)
    assert times == pytest.approx(np.arange(len(times)) / 25)
    assert number(images[50]) == 50
    assert images[50][8, 8] == pytest.approx((200, 40, 40), abs=8)

    assert transcode(source, out, start=2.4, end=3.2).duration == 0.8
    assert [number(image) for image in watch(out)[1]] == list(range(60, 80))


def test_the_file_is_in_the_delivery_format_and_names_nobody(tmp_path, out):
    source = film(tmp_path / "a.mov", tone=0, tags={"timecode": "10:00:00:00"})
    transcode(source, out, sound=True)
    data = out.read_bytes()
    assert SECRET.encode() in source.read_bytes()
    assert [word for word in (SECRET, "x264", "Lav", "tmcd") if word.encode() in data] == []
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(str(out)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.color_range) == ("h264", "yuv420p", 1)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)


def test_a_variable_rate_becomes_constant_and_keeps_its_timing(tmp_path, out):
    times = [*np.arange(0, 1, 1 / 50), *np.arange(1, 3, 1 / 10)]
    facts = transcode(film(tmp_path / "a.mp4", times=times, options={"bf": "0"}), out)
    shown, images = watch(out)
    assert np.diff(shown) == pytest.approx(1 / facts.rate)
    assert facts.duration == pytest.approx(3, abs=0.1)
    assert number(images[round(2.02 * facts.rate)]) == 60


@pytest.mark.parametrize(
    ("rate", "delivered"), [(Fraction(30000, 1001), 30000 / 1001), (100, 50), (120, 60)]
)
def test_rates_are_kept_up_to_sixty(tmp_path, out, rate, delivered):
    assert transcode(film(tmp_path / "a.mp4", rate=rate), out).rate == delivered


@pytest.mark.parametrize(
    ("rotation", "mirror", "size", "corner"),
    [
        (-90, False, (96, 160), (4, -4)),
        (90, False, (96, 160), (-4, 4)),
        (180, False, (160, 96), (-4, -4)),
        (0, True, (160, 96), (4, -4)),
    ],
)
def test_a_phone_video_comes_out_upright(tmp_path, out, rotation, mirror, size, corner):
    source = film(tmp_path / "a.mp4", rotation=rotation, mirror=mirror)
    transcode(source, out, end=0.2)
    assert {(facts.width, facts.height) for facts in (probe(source), probe(out))} == {size}
    assert watch(out)[1][0][corner] == pytest.approx((200, 40, 40), abs=8)


@pytest.mark.parametrize(
    ("size", "aspect", "delivered"),
    [
        ((161, 97), 1, (160, 96)),
        ((2560, 1440), 1, (1920, 1080)),
        ((1440, 2560), 1, (1080, 1920)),
        ((144, 108), Fraction(4, 3), (192, 108)),
    ],
)
def test_sizes_become_even_square_and_at_most_full_hd(tmp_path, out, size, aspect, delivered):
    shape = {"sample_aspect_ratio": Fraction(aspect)}
    source = film(
        tmp_path / "a.mov",
        "mjpeg",
        size=size,
        times=[0, 0.04],
        pix_fmt="yuvj444p",
        codec_context=shape,
    )
    transcode(source, out)
    assert (probe(out).width, probe(out).height) == delivered
    assert watch(out)[1][0][8, 8] == pytest.approx((200, 40, 40), abs=8)


def test_sound_is_dropped_unless_asked_for_and_then_stays_in_step(tmp_path, out):
    source = film(tmp_path / "a.mp4", tone=2.5)
    transcode(source, out)
    with av.open(str(out)) as container:
        assert len(container.streams) == 1
    transcode(source, out, start=2, end=3, sound=True)
    with av.open(str(out)) as container:
        assert container.duration / av.time_base == pytest.approx(1, abs=0.03)
        wave = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert np.argmax(np.abs(wave) > 0.1) / 48000 == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("name", ["a.mov", "a.mkv"])
def test_the_time_code_is_seconds_since_midnight(tmp_path, name):
    assert probe(film(tmp_path / name, tags={"timecode": "10:02:03:05"})).timecode == 36123.2


@pytest.mark.parametrize("name", ["a.mp4", "a.m3u8", "a.ffconcat"])
def test_a_playlist_opens_neither_a_file_nor_an_address(tmp_path, out, name):
    film(tmp_path / "private.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in ("private.ts", f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"):
            for text in (
                f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{target}\n#EXT-X-ENDLIST\n",
                f"ffconcat version 1.0\nfile '{target}'\n",
            ):
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match="not a whole video"):
                    transcode(tmp_path / name, out)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_an_incomplete_file_is_refused_and_leaves_nothing(tmp_path, out, name, share):
    source = film(tmp_path / name, muxer={"movflags": "+faststart"} if "mp4" in name else {})
    source.write_bytes(source.read_bytes()[: int(share * source.stat().st_size)])
    with pytest.raises(InputError):
        transcode(source, out)
    assert list(out.parent.iterdir()) == []


def test_limits_and_impossible_cuts_are_refused(tmp_path, out, monkeypatch):
    source = film(tmp_path / "a.mp4")
    for cut in ({"start": 5}, {"start": -1}, {"start": 2, "end": 1}, {"end": float("nan")}):
        with pytest.raises(InputError, match="has no part"):
            transcode(source, out, **cut)
    with pytest.raises(InputError, match="60 minutes"):
        transcode(film(tmp_path / "b.mkv", times=list(range(0, 4000, 100))), out)
    monkeypatch.setattr(video.probing, "MAX_PIXELS", 100 * 90)
    with pytest.raises(InputError, match="larger than"):
        probe(source)


def test_progress_counts_frames_and_can_cancel(tmp_path, out):
    source, heard = film(tmp_path / "a.mp4"), []

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        transcode(source, out, progress=cancel)
    assert list(out.parent.iterdir()) == []
    transcode(source, out, progress=lambda *counts: heard.append(counts))
    assert heard == [(30, 100), (60, 100), (90, 100), (100, 100)]
