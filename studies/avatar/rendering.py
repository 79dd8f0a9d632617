"""Turns motion into stimuli: a video, or one frame of it."""

import io
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av

from corpus.motion.model import Motion
from corpus.video import drawn, to_image, writing
from labs.errors import InputError
from studies.avatar.scene import Canvas, Scene
from studies.avatar.style import Staging, Style
from studies.avatar.timing import frames_at

_QUANTISERS = (30, 34, 38)  # each step takes about a third off the file
BREAK = 0.4  # seconds of empty picture between joined trials


def draw_frames(
    motions: Sequence[Motion], style: Style, staging: Staging
) -> Iterator[av.VideoFrame]:
    """A stimulus's frames. They share one buffer, so each is gone when the next is asked for."""
    canvas = Canvas(style)
    for index, motion in enumerate(motions):
        scene = Scene(motion, style, staging)
        if index:
            canvas.clear()
            yield from [canvas.frame] * round(BREAK * style.rate)
        for _ in scene.draw(canvas, 0, scene.body.frames):
            yield canvas.frame


def render_video(
    motions: Sequence[Motion],
    style: Style,
    staging: Staging,
    out: Path,
    progress: Callable[[int, int], None] | None = None,
) -> float:
    """Write one stimulus and return its seconds. Several motions are joined (Fourati 8.2.2).

    `progress` hears the frames done and the frames in all. If it raises, nothing is written.
    """
    if not motions:
        raise InputError("A stimulus needs at least one motion.")
    total = sum(frames_at(motion, style.rate) for motion in motions)
    total += (len(motions) - 1) * round(BREAK * style.rate)
    # Five seconds at the default size and rate stay under 400 KB. Only sprints need a second go.
    budget = 400_000 * max(1, total / 150) * max(1, style.width * style.height / (1280 * 720))
    done = 0
    for quantiser in _QUANTISERS:
        with writing(
            out, style.width, style.height, Fraction(style.rate), drawn(quantiser)
        ) as video:
            for frame in draw_frames(motions, style, staging):
                video.write(frame)
                if progress and (video.frames % 30 == 0 or video.frames == total):
                    done = max(done, video.frames)
                    progress(done, total)
        if out.stat().st_size < budget or quantiser == _QUANTISERS[-1]:
            break
        out.unlink()
    return total / style.rate


def render_still(motion: Motion, style: Style, staging: Staging, time: float) -> bytes:
    """The video's frame at `time` seconds, or its nearest end, as a PNG."""
    scene, canvas = Scene(motion, style, staging), Canvas(style)
    frame = round(min(scene.body.frames - 1, max(0, time * style.rate)))
    next(scene.draw(canvas, frame, frame + 1))
    png = io.BytesIO()
    to_image(canvas.frame).save(png, "PNG", compress_level=1)
    return png.getvalue()
