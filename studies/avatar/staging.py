"""Decides, once for all clips of an action, what must not differ between them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from corpus.motion.model import Motion
from corpus.motion.rotations import length
from labs.errors import InputError
from studies.avatar.camera import floor_path, shoot
from studies.avatar.grounding import seated_throughout
from studies.avatar.props import working_height
from studies.avatar.retargeting import retarget
from studies.avatar.style import CAMERAS, Staging, Style
from studies.avatar.timing import resample

# Metres of travel up to which "auto" stays put. From 7 m, size then varies by 9 % at most.
_STATIC_TRAVEL = 1.2
# Metres by which the camera may sink for an action that is done low down, such as on a seat.
_DROPS = {"full": [0.0, 0.2], "upper": [0.0, 0.2, 0.4]}

CANNOT_HOLD = (
    "A static camera cannot keep this action in the picture, because the figure travels or jumps "
    f'too far: choose the camera "follow" ({CAMERAS["follow"]}) or "auto".'
)


def stage_action(motions: Iterable[Motion], style: Style, prop: str = "") -> Staging:
    """The staging for one action, from one pass over its clips, which stops once it is settled.

    The result does not depend on the clips' order.
    """
    camera = "static" if style.camera == "auto" else style.camera
    staging = Staging(camera, prop if style.props else "")
    needs_all = style.body == "upper" or staging.prop == "table"
    holding, seated, tables = _DROPS[style.body], [], []
    clips = iter(motions)
    while (needs_all or staging.camera == "static") and (motion := next(clips, None)):
        body = retarget(resample(motion, style.rate))
        seated.append(seated_throughout(body.positions))
        if staging.prop == "table":
            tables.append(working_height(body))
        if staging.camera == "static":
            holding = [d for d in holding if shoot(body, style, replace(staging, drop=d)).holds]
            if style.camera == "static" and not holding:
                raise InputError(CANNOT_HOLD)
            if style.camera == "auto" and length(np.ptp(floor_path(body), axis=0)) > _STATIC_TRAVEL:
                staging = replace(staging, camera="follow")
    if not holding and staging.camera == "static":
        # The figure stays on the spot, but jumps or lunges out of the picture.
        staging = replace(staging, camera="translate")
    drops = holding if staging.camera == "static" else _DROPS[style.body]
    if (needs_all or staging.camera == "static") and seated:
        staging = replace(staging, drop=drops[-1 if np.mean(seated) > 0.5 else 0])
    if tables:
        staging = replace(staging, table=round(float(np.clip(np.median(tables), 0.4, 1.1)), 1))
    return staging
