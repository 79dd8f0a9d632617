"""Stimuli, the studies that show them, and the people who rate them."""

from studies.models.participants import Participant, Payout, Trial
from studies.models.stimuli import SavedStyle, Sequel, StagedAction, Stimulus
from studies.models.studies import (
    Invitation,
    Item,
    Pool,
    Quota,
    Role,
    Study,
    Tally,
    new_secret,
)
from studies.models.videos import VideoFile, VideoUpload

__all__ = [
    "Invitation",
    "Item",
    "Participant",
    "Payout",
    "Pool",
    "Quota",
    "Role",
    "SavedStyle",
    "Sequel",
    "StagedAction",
    "Stimulus",
    "Study",
    "Tally",
    "Trial",
    "VideoFile",
    "VideoUpload",
    "new_secret",
]
