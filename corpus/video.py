"""The one delivery format: H.264 in MP4, yuv420p, fast start, a constant rate and no metadata."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import Interpolation
from PIL import Image

_X264 = {"preset": "veryfast", "crf": "21"}
_BT709, _LIMITED_RANGE = 1, 1


class VideoWriter:
    """Takes yuv420p frames in BT.709's limited range. Made by `writing`."""

    def __init__(
        self, container: av.container.OutputContainer, width: int, height: int, rate: Fraction
    ) -> None:
        self.frames = 0
        self._container = container
        self._stream = container.add_stream("libx264", rate, dict(_X264))
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _LIMITED_RANGE
        codec.thread_count = 1
        codec.time_base = 1 / rate
        self._tick = 1 / rate
        self._signed = True

    def write(self, frame: av.VideoFrame) -> None:
        frame.pts, frame.time_base = self.frames, self._tick
        self.frames += 1
        self._mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._mux(self._stream.encode(None))

    def _mux(self, packets: "list[av.Packet[av.VideoStream]]") -> None:
        for packet in packets:
            # x264 signs its first packet with its name and settings, in an SEI unit (type 6).
            if self._signed:
                self._signed = False
                unsign = BitStreamFilterContext("filter_units=remove_types=6", self._stream)
                (packet,) = unsign.filter(packet)
                packet.stream, packet.time_base = self._stream, self._tick
            self._container.mux(packet)


@contextmanager
def writing(out: Path, width: int, height: int, rate: Fraction) -> Iterator[VideoWriter]:
    """Write a video that appears at `out` whole or not at all."""
    with TemporaryDirectory(dir=out.parent, prefix=".") as folder:
        draft = Path(folder).resolve() / "draft.mp4"
        options = {"movflags": "+faststart", "fflags": "+bitexact"}
        with av.open(str(draft), "w", "mp4", container_options=options) as container:
            writer = VideoWriter(container, width, height, rate)
            yield writer
            writer.finish()
        draft.replace(out)


def to_image(frame: av.VideoFrame) -> Image.Image:
    """A frame of the delivery format, in the colours that a browser shows."""
    exact = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
    rgb = frame.reformat(format="rgb24", src_colorspace="ITU709", interpolation=exact)
    return Image.fromarray(rgb.to_ndarray())
