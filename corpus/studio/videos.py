"""Reference videos, cut with their take's segments (Fourati 7.3.2).

A cut's file is named by its range in the video, so one that is out of date is never found.
"""

import os
import re
import uuid
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction

from corpus.models import Recording, Segment
from corpus.models.studio import ReferenceVideo
from corpus.studio.timecodes import seconds_until
from labs import files, jobs
from labs.errors import InputError
from labs.working import Work


@dataclass(frozen=True)
class VideoCut:
    segment: Segment
    start: float  # seconds in the video
    end: float
    late: float  # how much of the segment had passed when the camera started
    short: float  # how much was left when it stopped
    file: str

    @property
    def ready(self) -> bool:
        return files.exists(self.file)


def cuts_of(video: ReferenceVideo) -> list[VideoCut]:
    """One for each current segment of which the camera saw at least a frame."""
    if video.withheld:
        return []
    recording, cuts = video.recording, []
    segments = Segment.objects.filter(recording=recording, current=True).with_labels()
    for segment in segments.order_by("start", "stop"):
        first, last = (video.offset + at / recording.rate for at in (segment.start, segment.stop))
        start, end = max(first, 0), min(last, video.duration)
        if end - start >= 1 / video.rate:
            file = f"{video.folder}/cuts/{start * 1000:.0f}-{end * 1000:.0f}.mp4"
            cuts.append(VideoCut(segment, start, end, start - first, last - end, file))
    return cuts


def _place(video: ReferenceVideo, offset: float | None, timecode: str) -> None:
    if (offset is None) == (not timecode):
        raise InputError("Give either the take's time code or an offset.")
    if offset is None:
        if video.timecode is None:
            raise InputError("It carries no time code. Give an offset instead.")
        offset = seconds_until(timecode, video.timecode, video.rate, video.drop_frame)
    if not -video.recording.duration < offset < video.duration:
        raise InputError(
            f"It lasts {video.duration:.1f} s and the take {video.recording.duration:.1f} s, so "
            f"with the take starting at {offset:.1f} s of the video they do not overlap."
        )
    video.offset = offset


def _drops_frames(path: Path) -> bool:
    """For a file that `probe` has accepted."""
    import av

    options = {"protocol_whitelist": "none"}
    with (
        path.open("rb") as file,
        av.open(file, "r", options=options, metadata_errors="ignore") as f,
    ):
        tags = [f.metadata, *(stream.metadata for stream in f.streams)]
        codes = [value for each in tags for key, value in each.items() if key.lower() == "timecode"]
    return any(re.search(r"[;.]\d+$", code) for code in codes)


def attach_videos(
    recording: Recording, sources: list[tuple[str, Path]], offset: float | None, timecode: str = ""
) -> list[ReferenceVideo]:
    """Attach named files, all or none, by an offset or by the time code of the take's first frame.

    The files are linked, not copied: in a folder, a camera file that serves many takes is stored
    once.
    """
    from corpus.video import probe

    videos = []
    with files.saving() as draft_of:
        for name, path in sources:
            folder = f"labs/{recording.corpus.lab_id}/reference/{uuid.uuid4().hex}"
            try:
                facts = probe(path)
                video = ReferenceVideo(
                    recording=recording,
                    name=name,
                    folder=folder,
                    duration=facts.duration,
                    rate=facts.rate,
                    timecode=facts.timecode,
                    drop_frame=_drops_frames(path),
                )
                _place(video, offset, timecode)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            os.link(path, draft_of(video.original))
            videos.append(video)
    with transaction.atomic():
        for video in videos:
            video.save()
            cut_again(video)
    return videos


@transaction.atomic
def move_video(video: ReferenceVideo, offset: float | None, timecode: str = "") -> None:
    _place(video, offset, timecode)
    video.save(update_fields=["offset"])
    cut_again(video)


def cut_again(video: ReferenceVideo) -> None:
    corpus = video.recording.corpus
    video.job = jobs.enqueue(corpus.lab, "cut-video", f"Cut a video of {corpus}", video=video.pk)
    video.save(update_fields=["job"])


def follow_segments(recordings: list[int]) -> None:
    for video in ReferenceVideo.objects.filter(recording__in=recordings):
        cut_again(video)


def _wanted(pk: int) -> tuple[ReferenceVideo | None, list[VideoCut]]:
    video = ReferenceVideo.objects.filter(pk=pk).first()
    return video, cuts_of(video) if video else []


def cut_video(work: Work, video: int) -> None:
    """Make the cuts that are missing, and remove those of segments that are gone."""
    from corpus.video import transcode

    found, cuts = _wanted(video)
    if found is None:
        return
    rows = ReferenceVideo.objects.filter(pk=video)
    try:
        for index, cut in enumerate(cuts):
            if cut.ready or not rows.filter(offset=found.offset).exists():
                continue

            def progress(done: int, total: int, index: int = index) -> None:
                work.progress(100 * index + 100 * done // total, 100 * len(cuts))

            with files.saving() as draft_of:
                source, out = files.path(found.original), draft_of(cut.file)
                transcode(source, out, start=cut.start, end=cut.end, sound=True, progress=progress)
    finally:
        # Looked up anew, since the take may have been cut again or deleted meanwhile.
        still, current = _wanted(video)
        stored = {f"{found.folder}/cuts/{name}" for name in files.listed(f"{found.folder}/cuts")}
        for name in stored - {cut.file for cut in current}:
            files.remove(name)
        if still is None:
            files.remove(found.folder)
