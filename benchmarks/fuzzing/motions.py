"""Each motion format, through to a finished `Motion`."""

from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks import realdata
from benchmarks.fuzzing.target import PART, Target
from corpus.motion.reading import read_motion

_HEAD = 40_000  # bytes of a real file


def _seeds(suffix: str) -> list[bytes]:
    from corpus.motion.synthetic import clip
    from corpus.motion.writing import write_bvh, write_csv

    # By name, since the tests have no annotations.
    write = import_module("tests.corpus.motion.exporters")
    take = import_module("tests.corpus.motion.puppet").Take(frames=8, rate=10)
    markers, joints = take.markers(), take.joints()
    markers["LELB"][3:5] = np.nan
    made = read_motion(clip("knock", rate=30).bvh.encode(), "knock.bvh").cut(0, 12)
    match suffix:
        case ".bvh":
            return [
                write.bvh(take, style="%.1f"),
                write.bvh(take, rest="t", six=True, world=write.Z_UP, style="%.1f"),
                write.bvh(take, rest="bones", without=("LeftUpLeg", "RightUpLeg"), style="%.1f"),
                write.bvh(take, rename=lambda name: f"j{list(joints).index(name)}", style="%.1f"),
                write_bvh(made).encode(),
            ]
        case ".amc":
            return [PART.join(write.acclaim(take, radians)) for radians in (False, True)]
        case ".c3d":
            return [write.c3d(markers, each, each == "dec") for each in ("intel", "dec", "mips")]
        case ".csm":
            return [write.csm(markers), write.csm(joints)]
        case ".mvnx":
            return [write.mvnx(take)]
        case ".ptd":
            return [write.ptd(take)]
        case ".trc":
            return [write.trc(markers), write.trc(joints)]
    long = "fps: 10\nframe,joint,x,y,z\n" + "".join(
        "{},{},{:.3f},{:.3f},{:.3f}\n".format(frame, name, *at[frame])
        for frame in range(take.frames)
        for name, at in joints.items()
    )
    wide = write.csv(joints).replace(b",", b";").replace(b".", b",")
    rows = write.csv(markers).partition(b"\n")[2]
    names, axes = ",,,".join(markers), ",X,Y,Z" * len(markers)
    stacked = f"\nTrajectories\n10\n,{names},,Sub Frame\nTime{axes}\n".encode() + rows
    return [wide, long.encode(), stacked, write_csv(made).encode()]


def _real(suffix: str) -> list[bytes]:
    if not realdata.source():
        return []
    zoo = realdata.unpacked("zoo")
    before = next(zoo.glob("*.asf")).read_bytes() + PART if suffix == ".amc" else b""
    heads = [before + file.read_bytes()[:_HEAD] for file in sorted(zoo.glob(f"*{suffix}"))]
    if suffix == ".mvnx":
        return [h.rpartition(b"</frame>")[0] + b"</frame></frames></subject></mvnx>" for h in heads]
    return heads


def target(suffix: str, _: Path) -> Target:
    def read(data: bytes) -> None:
        skeleton, _, frames = data.rpartition(PART)
        motion = read_motion(frames, f"take{suffix}", companion=skeleton or None)
        assert np.isfinite(motion.positions).all()
        assert np.isfinite(motion.orientations).all()

    return Target(read, _seeds(suffix), _real(suffix))
