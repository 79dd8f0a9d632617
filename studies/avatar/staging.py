"""Decides, once for all clips of an action, what must not differ between them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from corpus.motion.model import Joint, Motion
from labs.errors import InputError
from studies.avatar.camera import floor_path, shoot
from studies.avatar.geometry import length
from studies.avatar.proportions import REST
from studies.avatar.props import working_height
from studies.avatar.retargeting import retarget
from studies.avatar.style import CAMERAS, Staging, Style
from studies.avatar.timing import resample

# Metres of travel up to which "auto" stays put. From 6 m, size then varies by 10 % at most.
_STATIC_TRAVEL = 1.2
_SEATED_DROP = 0.4

CANNOT_HOLD = (
    "A static camera cannot keep this action in the picture, because the figure travels or jumps "
    f'too far: choose the camera "follow" ({CAMERAS["follow"]}) or "auto".'
)


def stage_action(motions: Iterable[Motion], style: Style, prop: str = "") -> Staging:
    """The staging for one action, from one pass over its clips, which stops once it is settled."""
    camera = "static" if style.camera == "auto" else style.camera
    staging = Staging(camera, prop if style.props else "")
    drops = [0.0] if style.body == "full" else [0.0, _SEATED_DROP / 2, _SEATED_DROP]
    holding, sinkings, tables = drops, [], []
    needs_all = style.body == "upper" or staging.prop == "table"
    clips = iter(motions)
    while (needs_all or staging.camera == "static") and (motion := next(clips, None)):
        body = retarget(resample(motion, style.rate))
        sinkings.append(REST[Joint.PELVIS, 1] - body.positions[:, Joint.PELVIS, 1].mean())
        if staging.prop == "table":
            tables.append(working_height(body))
        if staging.camera == "static":
            holding = [d for d in holding if shoot(body, style, replace(staging, drop=d)).holds]
            if not holding and style.camera == "static":
                raise InputError(CANNOT_HOLD)
            travel = length(np.ptp(floor_path(body), axis=0))
            if not holding or (style.camera == "auto" and travel > _STATIC_TRAVEL):
                staging, holding = replace(staging, camera="follow"), drops
    if sinkings:
        usual = float(np.median(sinkings))
        staging = replace(staging, drop=min(holding, key=lambda drop: abs(drop - usual)))
    if tables:
        staging = replace(staging, table=round(float(np.clip(np.median(tables), 0.4, 1.1)), 1))
    return staging
