"""Render motion files as anonymous stimuli. The files are staged alike, as one action."""

import hashlib
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read, writing
from kinesphere.progress import bar
from labs.errors import InputError
from studies.avatar.style import BODIES, CAMERAS, DISPLAYS, PROPS, Staging, Style
from studies.keys import render_key

if TYPE_CHECKING:
    from corpus.motion.model import Motion

EXAMPLE = "takes/*.bvh -o stimuli --size 1280x720"
OTHER_VIDEOS = (".avi", ".gif", ".m4v", ".mkv", ".mov", ".mpg", ".webm", ".wmv")
SETTINGS = ("rate", "display", "body", "camera", "angle", "elevation", "distance")


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]+)[xX]([0-9]+)", text):
        return int(match[1]), int(match[2])
    raise ArgumentTypeError(f"'{text}' is not a size such as 1280x720")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE")
    out = "an .mp4, in which several files are joined, or a folder, where names are opaque"
    add("-o", "--out", type=Path, required=True, help=out)
    add("--size", type=_size, default=(Style.width, Style.height), metavar="WxH")
    add("--rate", type=int, default=Style.rate, help="frames a second")
    add("--display", choices=DISPLAYS, default=Style.display)
    add("--body", choices=BODIES, default=Style.body)
    add("--camera", choices=CAMERAS, default=Style.camera)
    add("--angle", type=float, default=Style.angle, help="degrees to the figure's right")
    add("--elevation", type=float, default=Style.elevation, help="the camera's height in metres")
    add("--distance", type=float, default=Style.distance, help="the camera's distance in metres")
    add("--prop", choices=PROPS, default="")


def run(options: Namespace) -> Outcome:
    settings = {name: getattr(options, name) for name in SETTINGS}
    width, height = options.size
    style = Style(width, height, props=bool(options.prop), **settings)
    if options.out.suffix.lower() == ".mp4":
        return _into_file(options.files, style, options.prop, options.out)
    if options.out.suffix.lower() in OTHER_VIDEOS and not options.out.is_dir():
        raise InputError(f"{options.out} must end in .mp4, or be a folder")
    return _into_folder(options.files, style, options.prop, options.out)


def _into_file(files: list[Path], style: Style, prop: str, out: Path) -> Outcome:
    from studies.avatar.rendering import render_video
    from studies.avatar.staging import stage_action

    motions = [read(file) for file in files]
    with writing(out, files) as draft, bar("Rendering") as progress:
        duration = render_video(motions, style, stage_action(motions, style, prop), draft, progress)
    stimuli = [{"file": str(file), "video": str(out)} for file in files]
    return Outcome({"stimuli": stimuli, "failed": []}, f"{out}: {duration:.2f} s")


def _render_one(file: Path, style: Style, staging: Staging, out: Path) -> None:
    from studies.avatar.rendering import render_video

    with writing(out, [file]) as draft:
        render_video([read(file)], style, staging, draft)


def _staged(
    files: list[Path], style: Style, prop: str
) -> tuple[Staging, dict[Path, object], list[str]]:
    """The files' staging, what identifies each one's content, and why any cannot be read."""
    from studies.avatar.staging import stage_action

    contents: dict[Path, object] = {}
    errors: list[str] = []

    def readable() -> Iterator["Motion"]:
        for file in files:
            try:
                motion = read(file)
            except InputError as error:
                errors.append(str(error))
                continue
            digest = hashlib.sha256(motion.positions.tobytes() + motion.orientations.tobytes())
            contents[file] = [digest.hexdigest(), motion.rate]
            yield motion

    motions = readable()
    staging = stage_action(motions, style, prop)
    for _ in motions:  # those that the staging had no need of
        pass
    return staging, contents, errors


def _into_folder(files: list[Path], style: Style, prop: str, out: Path) -> Outcome:
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from kinesphere.cores import cores

    staging, contents, errors = _staged(files, style, prop)
    videos = {f: out / f"{render_key(c, style, staging)[:16]}.mp4" for f, c in contents.items()}
    waiting = {video: file for file, video in videos.items() if not video.exists()}
    # Drawing and encoding both release the interpreter's lock.
    pool = ThreadPoolExecutor(cores())
    try:
        with bar("Rendering") as progress:
            tasks = [pool.submit(_render_one, f, style, staging, v) for v, f in waiting.items()]
            for done, task in enumerate(as_completed(tasks), 1):
                task.result()
                progress(done, len(tasks))
    finally:
        pool.shutdown(cancel_futures=True)
    stimuli = [{"file": str(file), "video": str(video)} for file, video in videos.items()]
    text = "\n".join(f"{file} -> {video}" for file, video in videos.items())
    return Outcome({"stimuli": stimuli, "failed": errors}, text, errors)
