"""Write a motion file as the canonical body, in CSV or BVH."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from kinesphere.commands import Outcome
from kinesphere.commands.motion_files import read, writing
from labs.errors import InputError

EXAMPLE = "walk.c3d -o walk.csv"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    parser.add_argument("-o", "--out", type=Path, required=True, help="a .csv or .bvh file")
    rigid = "BVH with bones of fixed length, for readers that allow positions on the root alone"
    parser.add_argument("--rigid", action="store_true", help=rigid)


def run(options: Namespace) -> Outcome:
    from corpus.motion.writing import write_bvh, write_csv, write_rigid_bvh

    write = {".csv": write_csv, ".bvh": write_bvh}.get(options.out.suffix.lower())
    if write is None:
        raise InputError(f"{options.out} must end in .csv or .bvh")
    if options.rigid:
        if write is write_csv:
            raise InputError("--rigid is for a .bvh file")
        write = write_rigid_bvh
    motion = read(options.file)
    with writing(options.out, [options.file]) as draft:
        draft.write_text(write(motion), encoding="utf-8")
    data = {
        "frames": motion.frames,
        "rate": motion.rate,
        "notes": [asdict(n) for n in motion.notes],
    }
    lines = [f"{options.out}: {motion.frames:,} frames at {motion.rate:.4g} Hz"]
    lines += [f"  {note.level}: {note.text}" for note in motion.notes]
    return Outcome({"out": str(options.out), **data}, "\n".join(lines))
