"""Opening a lab's video file, and finding out what it holds."""

import errno
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import av.filter
import numpy as np
from av.container import InputContainer

from labs.errors import InputError

MAX_PIXELS = 8192 * 4320
CUT_SHORT = "The video ends before its header says that it should: the file is incomplete."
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


def probe(path: Path) -> VideoFacts:
    with opened(path) as container:
        stream = picture(container)
        first = next(container.decode(stream), None)
        if first is None:
            raise InputError("The video has no frames.")
        width, height = first.width * (stream.sample_aspect_ratio or 1), Fraction(first.height)
        if "transpose" in dict(righting_filters(first)):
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


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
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


def picture(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        if stream.codec_context and not stream.disposition & av.stream.Disposition.attached_pic:
            stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
            stream.codec_context.thread_count = 1
            return stream
    raise InputError("The file holds no video that can be decoded.")


def _measure(path: Path, nominal_rate: float) -> tuple[float, float]:
    """The duration and rate of a video whose header does not give them, as in MKV and WebM."""
    with opened(path) as container:
        stream = picture(container)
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
            raise InputError(CUT_SHORT)
    return last - first, count / (last - first)


def _timecode(tags: list[dict[str, str]], rate: float) -> float | None:
    for name, value in chain.from_iterable(each.items() for each in tags):
        found = re.fullmatch(r"(\d\d):(\d\d):(\d\d)[:;.](\d{2,3})", value)
        if name.lower() == "timecode" and found:
            hours, minutes, seconds, frames = map(int, found.groups())
            return hours * 3600 + minutes * 60 + seconds + frames / max(1, round(rate))
    return None


def righting_filters(frame: av.VideoFrame) -> list[tuple[str, str]]:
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
