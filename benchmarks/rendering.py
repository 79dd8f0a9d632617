"""Real clips to H.264 at 1280x720, beside pybvh, moderngl on llvmpipe and the encoder alone.

Speeds are frames for each CPU second, child processes included, from a motion in memory to a closed
file. Only the scaling to two workers is taken on the wall clock, so it needs two idle cores.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np

from benchmarks.peers import peer_python
from benchmarks.realdata import unpacked
from corpus.motion.model import Motion
from corpus.motion.reading import read_file
from corpus.video import drawn, writing
from studies.avatar.figures import carry
from studies.avatar.geometry import Array
from studies.avatar.rendering import draw_frames, render_video
from studies.avatar.scene import Scene
from studies.avatar.style import Staging, Style

STYLE = Style()
SECONDS, CLIPS, ROUNDS = 5, 4, 3
# Seated gestures suit the static camera; walks, limps and runs need the following one.
CORPORA = {"static": "mpi", "follow": "gait"}
HERE = Path(__file__).parent


def run() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clips = {camera: _clips(corpus) for camera, corpus in CORPORA.items()}
        cameras = {camera: _compare(camera, clips[camera], folder) for camera in CORPORA}
        scaling = _scaling(list(clips["follow"].values()), folder)

    def worst(peer: str) -> float:
        return round(float(min(each["ours"] / each[peer] for each in cameras.values())), 2)

    return {
        "vs_pybvh": worst("pybvh"),
        "vs_moderngl": worst("moderngl"),
        "of_encoder": worst("encoder"),
        "two_workers": round(scaling, 2),
        "kb_per_5s": max(each["kb_per_5s"] for each in cameras.values()),
        **cameras,
    }


def _clips(corpus: str) -> dict[Path, Motion]:
    """The first seconds of clips from all over a corpus."""
    files, clips = sorted(unpacked(corpus).rglob("*.bvh")), {}
    for part in range(CLIPS):
        for file in files[part * len(files) // CLIPS :]:
            motion = read_file(file)
            if motion.duration >= SECONDS and _tidy(file):
                clips[file] = motion.cut(0, round(SECONDS * motion.rate))
                break
    return clips


def _tidy(file: Path) -> bool:
    """Whether pybvh can read it: it takes neither rows of uneven length nor Windows's NaN."""
    rows = file.read_bytes().partition(b"Frame Time")[2].splitlines()[1:]
    return len({len(row.split()) for row in rows if row}) == 1 and b"#" not in b"".join(rows)


def _compare(camera: str, clips: dict[Path, Motion], folder: Path) -> dict[str, float]:
    print(f"{camera} camera: ours and the encoder alone", file=sys.stderr)
    staging, out = Staging(camera), folder / "ours.mp4"
    ours = encoder = drawing = 0.0
    sizes = []
    for motion in clips.values():
        frames = [
            av.VideoFrame.from_ndarray(frame.to_ndarray().copy(), "yuv420p")
            for frame in draw_frames([motion], STYLE, staging)
        ]
        rivals = (
            partial(render_video, [motion], STYLE, staging, out),
            partial(_encode, frames, folder / "encoder.mp4"),
            partial(_draw, motion, staging),
        )
        best = np.min([[_cpu_seconds(rival) for rival in rivals] for _ in range(ROUNDS)], axis=0)
        ours, encoder, drawing = ours + best[0], encoder + best[1], drawing + best[2]
        sizes.append(out.stat().st_size * 5 / SECONDS / 1000)
    total = len(clips) * SECONDS * STYLE.rate
    speeds = {"ours": total / ours, "encoder": total / encoder, "drawing": total / drawing}

    print(f"{camera} camera: pybvh", file=sys.stderr)
    job = {"width": STYLE.width, "height": STYLE.height, "rate": STYLE.rate, "out": str(out)}
    speeds |= _peer(
        peer_python("pybvh-render", "pybvh[opencv]==0.9.0", "imageio-ffmpeg"),
        "render_pybvh.py",
        job | {"files": list(map(str, clips)), "seconds": SECONDS, "follow": camera == "follow"},
    )
    print(f"{camera} camera: moderngl", file=sys.stderr)
    scenes = [
        _export(Scene(motion, STYLE, staging), folder / f"{index}.npz")
        for index, motion in enumerate(clips.values())
    ]
    speeds |= _peer(
        peer_python("moderngl", "moderngl", "numpy", "av"),
        "render_moderngl.py",
        job | {"scenes": scenes, "x264": drawn()},
    )
    return {name: round(value, 1) for name, value in (speeds | {"kb_per_5s": max(sizes)}).items()}


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _encode(frames: list[av.VideoFrame], out: Path) -> None:
    with writing(out, STYLE.width, STYLE.height, Fraction(STYLE.rate), drawn()) as video:
        for frame in frames:
            video.write(frame)


def _draw(motion: Motion, staging: Staging) -> None:
    for _ in draw_frames([motion], STYLE, staging):
        pass


def _export(scene: Scene, path: Path) -> str:
    """Our scene for OpenGL to draw: posed, framed and cut into few triangles, off the clock."""
    around = np.linspace(0, 2 * np.pi, 13)
    y = np.array([0, 0.15, 0.5, 0.85, 1])[:, None] + 0 * around
    ring, step = np.arange(y.size).reshape(y.shape)[:-1, :-1].reshape(-1, 1), len(around)
    triangles = (ring + np.array([0, 1, step, 1, step + 1, step])).ravel()
    vertices: list[Array] = []
    indices, solids = [], scene.solids
    for frame, place, (_, a, b, c, *_) in zip(
        solids.frames, solids.placements, solids.surfaces, strict=True
    ):
        radius = np.sqrt(np.maximum(a + b * y + c * y * y, 0))
        x, z = radius * np.cos(around), radius * np.sin(around)
        points = np.stack([x, y, z], axis=-1) @ place[:3, :3].T + place[:3, 3]
        normals = np.stack([x, -c * y - b / 2, z], axis=-1) @ np.linalg.inv(place[:3, :3])
        indices.append(triangles + len(vertices) * y.size)
        vertices.append(np.dstack([points, normals, np.full(y.shape, frame)]))
    poses = scene.shot.views[:, None] @ carry(scene.body.positions, scene.body.orientations)
    np.savez(path, vertices=vertices, indices=indices, poses=poses, focal=scene.shot.focal)
    return str(path)


def _peer(python: Path, script: str, job: dict[str, Any]) -> dict[str, float]:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "LP_NUM_THREADS": "0"}
    printed = subprocess.check_output(
        [python, HERE / script, json.dumps(job)], env=os.environ | one_thread
    )
    speeds: dict[str, float] = json.loads(printed.splitlines()[-1])
    return speeds


def _render(motion: Motion, folder: Path) -> None:
    render_video([motion], STYLE, Staging("follow"), folder / f"{os.getpid()}.mp4")


def _scaling(motions: list[Motion], folder: Path) -> float:
    print("one worker and two", file=sys.stderr)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as one, ProcessPoolExecutor(2, spawn) as two:

        def seconds(pool: ProcessPoolExecutor) -> float:
            start = time.perf_counter()
            list(pool.map(partial(_render, folder=folder), motions * 3))
            return time.perf_counter() - start

        # Taking turns evens out other load. The first round also starts the workers.
        alone, together = np.min([(seconds(one), seconds(two)) for _ in range(1 + ROUNDS)], axis=0)
    return float(alone / together)
