"""Video in the one delivery format, whether we drew it or a lab filmed it.

That is H.264 in MP4: yuv420p in BT.709, a fast start, a constant rate from zero, and no metadata.
"""

import errno
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import av.filter
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.container import InputContainer, OutputContainer
from av.video.reformatter import Interpolation
from PIL import Image

from labs.errors import InputError

MAX_SECONDS = 3600  # of one transcoded video; the file that it is cut from may be longer
MAX_PIXELS = 8192 * 4320
_LONG_SIDE, _SHORT_SIDE, _MAX_RATE = 1920, 1080, 60

FILMED = {"preset": "veryfast", "crf": "21"}
_BT709, _LIMITED_RANGE, _UNSPECIFIED, _HDR_TRANSFERS = 1, 1, 2, (16, 18)
_SAMPLE_RATE, _CHUNKS_A_SECOND = 48_000, 200
_CUT_SHORT = "The video ends before its header says that it should: the file is incomplete."
# Only containers that hold their own pictures. A playlist would have FFmpeg open what it names.
_READING = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv",
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_PIXELS),
}


@dataclass(frozen=True)
class VideoFacts:
    duration: float  # seconds
    width: int  # as it is shown: upright, in square pixels
    height: int
    rate: float  # frames a second, on average
    timecode: float | None = None  # of the first frame, in seconds since midnight


class VideoWriter:
    """Takes yuv420p frames in BT.709's limited range. `writing` makes one."""

    def __init__(
        self,
        container: OutputContainer,
        width: int,
        height: int,
        rate: Fraction,
        x264: dict[str, str],
    ) -> None:
        self.frames = 0
        self.container = container
        self._stream = container.add_stream("libx264", rate, dict(x264))
        self._tick = 1 / rate
        self._signed = True
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        codec.time_base = self._tick
        codec.thread_count = 1

    def write(self, frame: av.VideoFrame | None) -> None:
        """Add a frame, which is copied. `None` ends the video."""
        if frame is not None:
            frame.pts, frame.time_base = self.frames, self._tick
            self.frames += 1
        for packet in self._stream.encode(frame):
            # x264 signs its first packet with its name and settings, in an SEI unit (type 6).
            if self._signed:
                self._signed = False
                unsign = BitStreamFilterContext("filter_units=remove_types=6", self._stream)
                (packet,) = unsign.filter(packet)
                packet.stream, packet.time_base = self._stream, self._tick
            self.container.mux(packet)


def drawn(quantiser: int = 30) -> dict[str, str]:
    """x264's settings for drawn pictures, as `FILMED` is for filmed ones.

    They have no cuts, fades or noise to look ahead for. A fixed quantiser needs no look-ahead, and
    takes under half the time of a constant rate factor for the same size and error.
    """
    settings = f"qp={quantiser}:ipratio=2:bframes=0:scenecut=0:weightp=0:subme=3:deblock=1,1"
    return {"preset": "veryfast", "x264-params": settings}


@contextmanager
def writing(
    out: Path, width: int, height: int, rate: Fraction, x264: dict[str, str]
) -> Iterator[VideoWriter]:
    """Write a video that appears at `out` whole or not at all."""
    with TemporaryDirectory(dir=out.parent, prefix=".") as folder:
        draft = Path(folder).resolve() / "draft.mp4"
        options = {"movflags": "+faststart", "fflags": "+bitexact"}
        with av.open(str(draft), "w", "mp4", container_options=options) as container:
            writer = VideoWriter(container, width, height, rate, x264)
            yield writer
            writer.write(None)
        draft.replace(out)


def to_image(frame: av.VideoFrame) -> Image.Image:
    """A frame of the delivery format, in the colours that a browser shows."""
    exact = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
    rgb = frame.reformat(format="rgb24", src_colorspace="ITU709", interpolation=exact)
    return Image.fromarray(rgb.to_ndarray())


def probe(path: Path) -> VideoFacts:
    with _reading(path) as container:
        stream = _picture(container)
        first = next(container.decode(stream), None)
        if first is None:
            raise InputError("The video has no frames.")
        width, height = first.width * (stream.sample_aspect_ratio or 1), Fraction(first.height)
        if "transpose" in dict(_righting(first)):
            width, height = height, width
        # Some containers, DV for one, give their clock's ticks as the average rate.
        rates = stream.average_rate, stream.guessed_rate
        rate = next((float(rate) for rate in rates if rate and rate <= 1000), 25.0)
        duration = float((stream.duration or 0) * (stream.time_base or 0))
        tags = [each.metadata for each in (stream, *container.streams)] + [container.metadata]
        estimated = container.format.name == "mpeg"
    if duration <= 0 or estimated:
        duration, rate = _measure(path, rate)
    return VideoFacts(duration, round(width), round(height), rate, _timecode(tags, rate))


def transcode(
    source: Path,
    out: Path,
    *,
    start: float = 0,
    end: float | None = None,
    sound: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> VideoFacts:
    """Write a video, or its seconds from `start` to `end`, in the delivery format.

    `progress` hears the frames done and the frames in all. If it raises, nothing is written.
    """
    facts = probe(source)
    stop = facts.duration if end is None else min(end, facts.duration)
    if not 0 <= start < stop:
        asked = f"from {start:g} s" + ("" if end is None else f" to {end:g} s")
        raise InputError(f"The video lasts {facts.duration:.2f} s, so it has no part {asked}.")
    if stop - start > MAX_SECONDS:
        raise InputError(f"The video is longer than the limit of {MAX_SECONDS // 60} minutes.")
    sides = facts.width, facts.height
    shrink = min(1, _LONG_SIDE / max(sides), _SHORT_SIDE / max(1, min(sides)))
    width, height = (max(2, round(side * shrink) // 2 * 2) for side in sides)
    rate = _delivery_rate(facts.rate)
    total = max(1, round((stop - start) * rate))

    with ExitStack() as stack:
        container = stack.enter_context(_reading(source))
        stream = _picture(container)
        origin = float((stream.start_time or 0) * (stream.time_base or 0)) + start
        video = stack.enter_context(writing(out, width, height, rate, FILMED))
        track = None
        if sound and container.streams.audio:
            track = _Soundtrack(stack.enter_context(_reading(source)), origin, video.container)
        frames = _decode_from(container, stream, origin)
        for frame in _steady(_cleaned(frames, width, height), origin, float(rate), total):
            frame.pict_type = av.video.frame.PictureType.NONE
            video.write(frame)
            if track:
                track.write_until(float(video.frames / rate), last=video.frames == total)
            if progress and (video.frames % 30 == 0 or video.frames == total):
                progress(video.frames, total)
    return VideoFacts(float(total / rate), width, height, float(rate))


@contextmanager
def _reading(path: Path) -> Iterator[InputContainer]:
    """Open a user's file. FFmpeg gets its bytes and no means of opening anything itself."""
    with path.open("rb") as file, ExitStack() as stack:
        try:
            container = av.open(file, "r", options=dict(_READING), metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            raise InputError(
                "This is not a whole video file of a kind that can be read "
                "(MP4, MOV, MKV, WebM, AVI, MPEG, MTS, WMV, FLV, OGV, MXF or DV)."
            ) from error
        try:
            yield stack.enter_context(container)
        except av.FFmpegError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise InputError("The video is damaged, or larger than 8192x4320 pixels.") from error


def _picture(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & av.stream.Disposition.attached_pic:
            stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
            stream.codec_context.thread_count = 1
            return stream
    raise InputError("The file holds no video that can be decoded.")


def _measure(path: Path, nominal_rate: float) -> tuple[float, float]:
    """The duration and rate of a video whose header does not give them, as in MKV and WebM."""
    with _reading(path) as container:
        stream = _picture(container)
        count, first, last, file_end = 0, math.inf, -math.inf, 0.0
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                time = float(packet.pts * packet.time_base)
                end = time + float((packet.duration or 0) * packet.time_base)
                file_end = max(file_end, end)
                if packet.stream is stream:
                    count, first = count + 1, min(first, time)
                    last = max(last, end if end > time else time + 1 / nominal_rate)
        if not count or file_end < (container.duration or 0) / av.time_base - 1:
            raise InputError(_CUT_SHORT)
    return last - first, count / (last - first)


def _timecode(tags: list[dict[str, str]], rate: float) -> float | None:
    for name, value in chain.from_iterable(each.items() for each in tags):
        found = re.fullmatch(r"(\d\d):(\d\d):(\d\d)[:;.](\d{2,3})", value)
        if name.lower() == "timecode" and found:
            hours, minutes, seconds, frames = map(int, found.groups())
            return hours * 3600 + minutes * 60 + seconds + frames / max(1, round(rate))
    return None


def _delivery_rate(rate: float) -> Fraction:
    rate /= math.ceil(rate / (_MAX_RATE + 0.5))
    whole = max(1, round(rate))
    ntsc = Fraction(whole * 1000, 1001)
    return ntsc if whole in (24, 30, 60) and abs(rate - ntsc) < 0.005 else Fraction(whole)


def _righting(frame: av.VideoFrame) -> list[tuple[str, str]]:
    """The filters that turn a frame as its display matrix asks, which is how phones say upright."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return []
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].astype(float)
    sideways = abs(b) > abs(a)
    across, down = (c, b) if sideways else (a, d)
    steps = {
        ("transpose", "cclock_flip"): sideways,
        ("hflip", ""): across < 0,
        ("vflip", ""): down < 0,
    }
    return [step for step, needed in steps.items() if needed]


def _decode_from(container: InputContainer, stream: Any, time: float) -> Iterator[Any]:
    """A stream's frames, each with a time, from some point no later than `time`."""
    first, back = stream.start_time or 0, 1.0
    lead = time - float(first * stream.time_base)
    frames: Iterator[Any] = container.decode(stream)
    # Without an index, as in MPEG streams, a seek can land after the key frame that is needed.
    while lead > 1:
        container.seek(max(0, int((time - back) / stream.time_base)), stream=stream)
        frames = container.decode(stream)
        found = list(islice(frames, 1))
        frames = chain(found, frames)
        if back > lead + 1 or (found and (found[0].time or 0) <= time):
            break
        back *= 4
    due = first
    for frame in frames:
        if container.format.name == "avi" and stream.type == "video":
            # AVI stores only when a frame is decoded, which B-frames put off by a fixed count.
            delay = stream.codec_context.reorder_depth * frame.duration
            frame.pts = None if frame.dts is None else frame.dts - delay
        frame.pts = due if frame.pts is None else frame.pts
        due = frame.pts + frame.duration
        yield frame


def _filtered(graph: av.filter.Graph, frames: Iterable[Any]) -> Iterator[Any]:
    graph.configure()
    for frame in chain(frames, [None]):
        graph.push(frame)
        while True:
            try:
                yield graph.pull()
            except (BlockingIOError, EOFError):
                break


def _cleaned(frames: Iterator[av.VideoFrame], width: int, height: int) -> Iterator[av.VideoFrame]:
    """Upright, progressive frames of the given size and our colours, with nothing attached."""
    first = next(frames, None)
    if first is None:
        return
    righting = _righting(first)
    size = f"{height}:{width}" if "transpose" in dict(righting) else f"{width}:{height}"
    scale = f"{size}:out_color_matrix=bt709:out_range=tv"
    if first.colorspace == _UNSPECIFIED and min(first.width, first.height) >= 720:
        scale += ":in_color_matrix=bt709"  # what players assume of untagged HD
    if first.color_trc in _HDR_TRANSFERS:
        scale += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
    steps = [("yadif", "deint=interlaced")] if first.interlaced_frame else []
    steps += [("scale", scale), ("format", "yuv420p"), *righting, ("sidedata", "mode=delete")]
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        f"video_size={first.width}x{first.height}:pix_fmt={first.format.name}"
        f":time_base={first.time_base}:colorspace={first.colorspace}:range={first.color_range}",
    )
    nodes = [graph.add(name, arguments or None) for name, arguments in steps]
    graph.link_nodes(source, *nodes, graph.add("buffersink"))
    yield from _filtered(graph, chain([first], frames))


def _steady(
    frames: Iterator[av.VideoFrame], origin: float, rate: float, total: int
) -> Iterator[av.VideoFrame]:
    """For each tick of a constant rate, the frame that a player would be showing."""
    shown, done, shown_until = None, 0, origin
    for frame in frames:
        time = frame.time
        while shown is not None and done < total and origin + (done + 0.4) / rate < time:
            done += 1
            yield shown
        if done == total:
            return
        shown, shown_until = frame, time + float(frame.duration * (frame.time_base or 0))
    if shown is None or shown_until < origin + total / rate - 1:
        raise InputError(_CUT_SHORT)
    yield from [shown] * (total - done)


class _Soundtrack:
    """A file's sound from `origin` on, written as stereo AAC in step with the pictures."""

    def __init__(self, source: InputContainer, origin: float, out: OutputContainer) -> None:
        heard = source.streams.audio[0]
        if not heard.codec_context or not heard.channels or not heard.format:
            raise InputError("The video's sound cannot be decoded.")
        self._out = out
        self._stream = out.add_stream("aac", _SAMPLE_RATE, {"flags": "+bitexact"}, layout="stereo")
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add_abuffer(template=heard),
            graph.add("asetpts", f"PTS-({origin:f})/TB"),
            graph.add("aresample", f"{_SAMPLE_RATE}:async=1:first_pts=0"),
            graph.add("aformat", "sample_fmts=fltp:channel_layouts=stereo"),
            graph.add("asetnsamples", f"n={_SAMPLE_RATE // _CHUNKS_A_SECOND}"),
            graph.add("abuffersink"),
        )
        self._chunks = _filtered(graph, _decode_from(source, heard, origin))
        self._written = 0

    def write_until(self, time: float, last: bool) -> None:
        while self._written + 1 <= time * _CHUNKS_A_SECOND and (chunk := next(self._chunks, None)):
            self._written += 1
            self._out.mux(self._stream.encode(chunk))
        if last:
            self._out.mux(self._stream.encode(None))
