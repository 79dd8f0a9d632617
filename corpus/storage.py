"""Where a lab's originals and canonical motions lie. Both are named by their content."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from labs import files

if TYPE_CHECKING:
    from corpus.models import Recording
    from corpus.motion.model import Motion


def original_name(lab: int, digest: str) -> str:
    return f"labs/{lab}/originals/{digest}"


def motion_name(lab: int, digest: str) -> str:
    return f"labs/{lab}/motion/{digest}.npy"


def save_original(lab: int, data: bytes, draft_of: Callable[[str], Path]) -> str:
    digest = hashlib.sha256(data).hexdigest()
    if not files.exists(original_name(lab, digest)):
        draft_of(original_name(lab, digest)).write_bytes(data)
    return digest


def save_motion(lab: int, motion: "Motion", draft_of: Callable[[str], Path]) -> str:
    """One record a frame, so that a segment of a long take is read without the rest."""
    import numpy as np

    fields = {name: getattr(motion, name) for name in ("positions", "orientations", "measured")}
    layout = np.dtype([(name, a.dtype, a.shape[1:]) for name, a in fields.items()], align=True)
    records = np.zeros(motion.frames, layout)
    for name, values in fields.items():
        records[name] = values
    digest = hashlib.sha256(records.view(np.uint8).data).hexdigest()
    if not files.exists(motion_name(lab, digest)):
        np.save(draft_of(motion_name(lab, digest)), records)
    return digest


def load_motion(recording: "Recording", start: int, stop: int | None) -> "Motion":
    import numpy as np

    from corpus.motion.model import Motion, Note

    file = files.path(motion_name(recording.corpus.lab_id, recording.motion_digest))
    records = np.asarray(np.load(file, mmap_mode="r"))[start:stop]
    return Motion(
        positions=records["positions"].copy(),
        orientations=records["orientations"].copy(),
        rate=recording.rate,
        measured=records["measured"].copy(),
        oriented=np.array(recording.oriented, bool),
        notes=tuple(Note(**note) for note in recording.notes),
    )
