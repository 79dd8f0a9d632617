"""Saving styles, and seeing one before anything is rendered."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db import IntegrityError, transaction
from django.db.models import F

from corpus import sheets
from corpus.models import Action, Corpus, Segment
from labs.errors import InputError
from studies.avatar.style import Staging, Style
from studies.models import SavedStyle
from studies.stimuli.planning import action_key, kept_staging

if TYPE_CHECKING:
    from corpus.motion.model import Motion

STANDARD = "Standard"  # the name of `Style()`, which every lab has
_SAMPLE = 8  # clips from which a preview's staging is guessed
_SECONDS = 30  # of a clip, at most


def save_style(saved: SavedStyle, name: str, style: Style) -> None:
    saved.name, saved.settings = sheets.tidy(name), asdict(style)
    others = saved.lab.styles.exclude(pk=saved.pk).values_list("name", flat=True)
    taken = InputError(f"A style is called “{saved.name}” already.")
    if saved.name.casefold() in {each.casefold() for each in (STANDARD, *others)}:
        raise taken
    try:
        with transaction.atomic():
            saved.save()
    except IntegrityError:  # saved by another request just now
        raise taken from None


@dataclass(frozen=True)
class Preview:
    png: bytes
    seconds: float  # how long the clip is
    staging: Staging


def _opening(clip: Segment) -> "Motion":
    stop = min(clip.stop, clip.start + round(_SECONDS * clip.recording.rate))
    return clip.recording.motion(clip.start, stop)


@lru_cache(maxsize=256)
def _guess(key: str, sample: tuple[Segment, ...], style: Style, prop: str) -> Staging:
    """Kept by `key`, the clips' content, so that moving through time does not stage again."""
    from studies.avatar.staging import stage_action

    return stage_action(map(_opening, sample), style, prop)


def preview(corpus: Corpus, action: Action | None, style: Style, share: float) -> Preview:
    """A frame, `share` of the way through the action's clip of middling length."""
    from studies.avatar.rendering import render_still

    clips = Segment.objects.clips(corpus).filter(action=action)
    by_length = clips.order_by((F("stop") - F("start")) / F("recording__rate"), "pk")
    ids = list(by_length.values_list("pk", flat=True))
    if not ids:
        raise InputError("This action has no clip with motion to show.")
    middle = ids[len(ids) // 2]
    spread = [ids[len(ids) * at // _SAMPLE] for at in range(_SAMPLE)]
    sample = clips.select_related("recording__corpus").order_by("pk").in_bulk([middle, *spread])
    key = action_key(clips, style, action)
    staging = kept_staging(corpus.pk, key) or _guess(
        key, tuple(sample.values()), style, action.prop if action else ""
    )
    motion = _opening(sample[middle])
    png = render_still(motion, style, staging, share * motion.duration)
    return Preview(png, motion.duration, staging)
