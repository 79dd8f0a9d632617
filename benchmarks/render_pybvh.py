"""Times pybvh's stick renderer with both its codecs. Runs in pybvh's own environment."""

import importlib
import json
import os
import sys
from pathlib import Path

import pybvh


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    job = json.loads(sys.argv[1])
    # pybvh writes H.264 through an `ffmpeg` on the PATH.
    ffmpeg = Path(job["out"]).with_name("ffmpeg")
    if not ffmpeg.exists():
        ffmpeg.symlink_to(importlib.import_module("imageio_ffmpeg").get_ffmpeg_exe())
    os.environ["PATH"] = f"{ffmpeg.parent}{os.pathsep}{os.environ['PATH']}"
    importlib.import_module("cv2").setNumThreads(1)

    frames = job["seconds"] * job["rate"]
    clips = [pybvh.read_bvh_file(file)[1:].resample(job["rate"])[:frames] for file in job["files"]]
    options = {
        "resolution": (job["width"], job["height"]),
        "backend": "opencv",
        "follow": job["follow"],
    }
    pybvh.bvhplot.render(clips[0][:5], job["out"], **options)
    speeds = {}
    for codec in ("h264", "mpeg4"):
        start = cpu_seconds()
        for clip in clips:
            pybvh.bvhplot.render(clip, job["out"], codec=codec, **options)
        speeds[f"pybvh_{codec}"] = sum(clip.frame_count for clip in clips) / (cpu_seconds() - start)
    # Browsers do not play its MPEG-4, but the faster of the two is what we compare with.
    print(json.dumps({"pybvh": max(speeds.values()), **speeds}))


if __name__ == "__main__":
    main()
