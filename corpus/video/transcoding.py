"""Bringing a lab's video, or a cut of it, into the delivery format."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
import av.filter
from av.container import InputContainer, OutputContainer

from corpus.video.encoding import FILMED, writing
from corpus.video.probing import CUT_SHORT, VideoFacts, opened, picture, probe, righting_filters
from labs.errors import InputError

MAX_SECONDS = 3600  # of one transcoded video; the file that it is cut from may be longer
_LONG_SIDE, _SHORT_SIDE, _MAX_RATE = 1920, 1080, 60
_UNSPECIFIED, _HDR_TRANSFERS = 2, (16, 18)
_SAMPLE_RATE, _CHUNKS_A_SECOND = 48_000, 200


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
        container = stack.enter_context(opened(source))
        stream = picture(container)
        origin = float((stream.start_time or 0) * (stream.time_base or 0)) + start
        video = stack.enter_context(writing(out, width, height, rate, FILMED))
        track = None
        if sound and container.streams.audio:
            track = _Soundtrack(stack.enter_context(opened(source)), origin, video.container)
        frames = _decode_from(container, stream, origin)
        for frame in _steady(_cleaned(frames, width, height), origin, float(rate), total):
            frame.pict_type = av.video.frame.PictureType.NONE
            video.write(frame)
            if track:
                track.write_until(float(video.frames / rate), last=video.frames == total)
            if progress and (video.frames % 30 == 0 or video.frames == total):
                progress(video.frames, total)
    return VideoFacts(float(total / rate), width, height, float(rate))


def _delivery_rate(rate: float) -> Fraction:
    rate /= math.ceil(rate / (_MAX_RATE + 0.5))
    whole = max(1, round(rate))
    ntsc = Fraction(whole * 1000, 1001)
    return ntsc if whole in (24, 30, 60) and abs(rate - ntsc) < 0.005 else Fraction(whole)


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
    righting = righting_filters(first)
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
        raise InputError(CUT_SHORT)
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
