"""Stimuli, the studies that show them, and the people who rate them."""

from studies.models.participants import Participant, Trial
from studies.models.stimuli import SavedStyle, Sequel, StagedAction, Stimulus
from studies.models.studies import Item, Pool, Quota, Study, new_secret
from studies.models.videos import VideoFile, VideoUpload

__all__ = [
    "Item",
    "Participant",
    "Pool",
    "Quota",
    "SavedStyle",
    "Sequel",
    "StagedAction",
    "Stimulus",
    "Study",
    "Trial",
    "VideoFile",
    "VideoUpload",
    "new_secret",
]
