"""Encoding frames into the delivery format."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import av.filter
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.video.reformatter import Interpolation
from PIL import Image

FILMED = {"preset": "veryfast", "crf": "21"}
_BT709, _LIMITED_RANGE = 1, 1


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
