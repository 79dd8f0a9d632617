"""Design files, answers, time codes, label patterns and archives."""

import io
import json
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks.fuzzing.target import PART, Target
from kinesphere import startup
from studies.design import TEMPLATES, Design, from_template


def _storable(value: object) -> None:
    """As PostgreSQL's JSON."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    assert b"\\u0000" not in text.replace("\\\\", "").encode()


def _every_question() -> Design:
    listed = {"prompt": "Which?", "options": ["joy", "anger = Wut"], "other": True}
    scale = {"prompt": "How?", "low": "slow", "high": "fast", "dont_know": True}
    questions = [
        *({"type": kind, "key": kind, **listed} for kind in ("agreement", "single", "multiple")),
        *({"type": kind, "key": kind, **scale} for kind in ("bipolar", "slider")),
        {"type": "text", "key": "why", "prompt": "Why?"},
    ]
    factors = [
        {"name": "viewpoint", "levels": ["0", "90"]},
        {"name": "display", "levels": ["sticks", "points"], "within": False},
    ]
    texts = {"consent": "Yes?", "instructions": "Watch.", "label_key": "single"}
    return Design.load({**texts, "questions": questions, "factors": factors})


def design(_: Path) -> Target:
    from studies.design.file import export_design, import_design

    def read(data: bytes) -> None:
        found = import_design(data)
        _storable(found.dump())
        assert Design.load(found.dump()).dump() == found.dump()

    designs = [_every_question(), *(from_template(name, ["joy", "fear"]) for name in TEMPLATES)]
    return Target(read, [export_design(each).encode() for each in designs])


def answers(_: Path) -> Target:
    startup.load()
    from frontend.runner.pages import answers_in
    from studies.design.model import cleaned
    from studies.running.evidence import EVIDENCE, clean_evidence

    plan = _every_question()

    def read(data: bytes) -> None:
        request: Any = SimpleNamespace(body=data)
        raw = answers_in(request)
        _storable(clean_evidence(raw.get("_playback")))
        given = cleaned(plan.questions, raw)
        _storable(given)
        assert all(0 <= score <= 1 for score in plan.scores(given).values())

    sent = {"agreement_joy": 1, "agreement_anger": "5", "single": "joy", "multiple_joy": "on"}
    sent |= {"bipolar": 2, "slider": "70", "why_text": "So.", "multiple_other_text": "awe"}
    unsure = {"slider_dont_know": True, "single": None, "single_other_text": "pride"}
    sent |= {"_playback": dict.fromkeys(EVIDENCE, 3)}
    return Target(read, [json.dumps(each, indent=0).encode() for each in (sent, sent | unsure)])


def timecode(_: Path) -> Target:
    from corpus.labels import times
    from corpus.studio.timecodes import seconds_until

    def read(data: bytes) -> None:
        typed = data[1:].decode(errors="replace")
        choice = data[0] if data else 0
        rate = (23.976, 25, 29.97, 59.94)[choice // 2 % 4]
        if choice & 1:
            assert abs(seconds_until(typed, 36_000, rate, bool(choice & 8))) < 43_300
        else:
            unit = ("", *times.UNITS)[choice // 8 % 4]
            assert times.seconds(typed, unit, rate, 600, times.decimal_marks([typed])) >= 0

    return Target(read, [b"\x0110:42:07:12", b"\x0d10:42:07;12", b"\x000:01:23.5", b"\x001 500 ms"])


def pattern(_: Path) -> Target:
    from corpus.labels.paths import MAX_PATH
    from corpus.labels.pattern import PRESETS, from_pattern

    def read(data: bytes) -> None:
        typed, *names = data.decode(errors="replace").split("\n")
        from_pattern(typed, [name[:MAX_PATH] for name in names[:5]])

    names = [
        "all.zip/walk/joy/Ann/a_nv_1.bvh",
        "day 1/ale_knock_an_1_fin.ptd",
        "Ann.tar.gz/Ann/dataset-2_walk_old_001.bvh",
    ]
    patterns = [*PRESETS, "**/{actor}_*_{emotion}_{take}_*", "{actor}.tar.gz/{actor}/*_{take}"]
    return Target(read, ["\n".join([each, *names]).encode() for each in patterns])


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return packed.getvalue()


def _tarred(members: dict[str, bytes], mode: Any, style: int = tarfile.PAX_FORMAT) -> bytes:
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode, format=style) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _summed(tar: bytes) -> bytes:
    """With each header's checksum put right, or no change to a header would get past it."""
    blocks = [bytearray(tar[at : at + 512]) for at in range(0, len(tar), 512)]
    for block in blocks:
        if block[257:262] == b"ustar":
            block[148:156] = b"%06o\0 " % (256 + sum(block[:148]) + sum(block[156:]))
    return b"".join(blocks)


def archive(scratch: Path) -> Target:
    from corpus.importing.sources import walk
    from corpus.motion.limits import MAX_BYTES
    from labs.errors import InputError

    def read(data: bytes) -> None:
        path = scratch / ("a.zip" if data.startswith(b"PK") else "a.tar")
        path.write_bytes(data if path.suffix == ".zip" else _summed(data))
        sources = list(walk(path, lambda name: name.endswith(".bvh"), MAX_BYTES, lambda *_: None))
        _storable([source.name for source in sources])
        if any(source.error for source in sources):
            raise InputError("some of it was refused")

    files = {"joy/é.bvh": b"HIERARCHY" + PART * 9, "long/" * 25 + "b.bvh": b"ROOT", "c.txt": b""}
    nested = {"in.zip": zipped(files), "in.tgz": _tarred(files, "w:gz")}
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    seeds = [zipped(nested), _tarred(nested, "w"), _tarred(files, "w", tarfile.GNU_FORMAT)]
    seeds += [zipped(files, method) for method in methods]
    seeds += [_tarred(files, mode) for mode in ("w", "w:gz", "w:bz2", "w:xz")]
    return Target(read, seeds, libraries=("zipfile.", "tarfile."))
