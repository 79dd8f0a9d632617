"""A lab's own music, kept as it came, in the forms that browsers play."""

import os
import uuid
from pathlib import Path

from django.db import transaction

from corpus.models import Corpus, Emotion
from corpus.models.studio import Music
from labs import files
from labs.errors import InputError

MAX_BYTES = 200 * 2**20  # the prompter holds a script's pieces whole
# For each of FFmpeg's container names, the suffix it is sent under and the codecs it may hold.
_PLAYABLE = {
    "mp3": (".mp3", {"mp3"}),
    "wav": (".wav", {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le"}),
    "flac": (".flac", {"flac"}),
    "ogg": (".ogg", {"vorbis", "opus"}),
    "mov": (".m4a", {"aac"}),
}
_READING = {"format_whitelist": ",".join(_PLAYABLE), "protocol_whitelist": "none"}


def _heard(path: Path) -> tuple[str, float]:
    """A piece's suffix and duration."""
    import av

    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES >> 20} MB.")
    refusal = InputError(f"{path.name} is not MP3, WAV, FLAC, Ogg or AAC (.m4a) sound.")
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", options=dict(_READING), metadata_errors="ignore") as container,
        ):
            suffix, codecs = _PLAYABLE[container.format.name.split(",")[0]]
            stream = container.streams.audio[0]
            playable = stream.codec_context and stream.codec_context.codec.canonical_name in codecs
            if not playable or not container.duration or not next(container.decode(stream), None):
                raise refusal
            return suffix, container.duration / av.time_base
    except (av.FFmpegError, OSError, IndexError):
        raise refusal from None


def add_music(corpus: Corpus, emotion: Emotion, paths: list[Path]) -> list[Music]:
    """All or none. The files are on the same volume as the drafts, as all from `files.path` are."""
    pieces = []
    with files.saving() as draft_of:
        for path in paths:
            suffix, duration = _heard(path)
            name = f"labs/{corpus.lab_id}/music/{uuid.uuid4().hex}{suffix}"
            os.link(path, draft_of(name))
            pieces.append(
                Music(corpus=corpus, emotion=emotion, name=path.stem, file=name, duration=duration)
            )
    return Music.objects.bulk_create(pieces)


@transaction.atomic
def remove_music(piece: Music) -> None:
    if piece.run_sheets.exists():
        raise InputError(f"A run sheet plays “{piece.name}”, so it cannot be removed.")
    piece.delete()
