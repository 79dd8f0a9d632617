"""Catch clips: they start as another clip does, then show an instruction."""

import textwrap
from fractions import Fraction
from importlib.resources import files
from itertools import islice
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from corpus.video import drawn, probe, writing

LEAD_SECONDS = 0.7  # too short to count as having seen the other clip
LEAST_SECONDS = 5
_FONT = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


def _card(width: int, height: int, title: str, instruction: str) -> av.VideoFrame:
    card = Image.new("RGB", (width, height), "#f2f2f0")
    text = f"{title}\n\n{textwrap.fill(instruction, 32)}"
    # As large as fits, since the video is small on a phone.
    size = max(1, min(width // 20, int(height / (1.5 * (text.count("\n") + 2)))))
    font, centre = ImageFont.truetype(str(_FONT), size), (width / 2, height / 2)
    ImageDraw.Draw(card).text(centre, text, "#1f2429", font, "mm", size // 4, "center")
    frame = av.VideoFrame.from_ndarray(np.asarray(card), "rgb24")
    return frame.reformat(format="yuv420p", dst_colorspace="ITU709")


def render_catch(base: Path, title: str, instruction: str, out: Path) -> float:
    """Write it with the size, rate and, if that is long enough to read, length of `base`."""
    facts = probe(base)
    rate = Fraction(facts.rate).limit_denominator(1001)
    total = round(max(facts.duration, LEAST_SECONDS) * rate)
    with (
        av.open(str(base)) as source,
        writing(out, facts.width, facts.height, rate, drawn()) as video,
    ):
        for frame in islice(source.decode(video=0), max(1, round(LEAD_SECONDS * rate))):
            frame.pict_type = av.video.frame.PictureType.NONE
            video.write(frame)
        card = _card(facts.width, facts.height, title, instruction)
        while video.frames < total:
            video.write(card)
    return float(total / rate)
