"""Stimuli and videos to test with."""

import uuid

import av
import numpy as np

from corpus.models import Segment
from labs import files, uploads
from labs.models import Job
from labs.working import Work
from studies.models import VideoUpload
from studies.stimuli import batches, plan_stimuli, uploading
from tests.factories import SMALL, run_jobs

NAME = "Jane Example"


def clips(corpus, **filters):
    return list(Segment.objects.clips(corpus).filter(**filters).order_by("pk"))


def planned(corpus, groups, style=SMALL):
    return plan_stimuli(Work(Job()), corpus.pk, [[clip.pk for clip in g] for g in groups], style)


def rendered(corpus, style=SMALL, up_to=1, **labels):
    batches.start(corpus, labels, style, "Small", up_to)
    run_jobs()
    return list(corpus.stimuli.order_by("pk"))


def cut(clip, count, seconds):
    """Replace a clip by `count` trials of `seconds` each, which may overlap."""
    Segment.objects.filter(pk=clip.pk).update(current=False)
    frames = round(seconds * clip.recording.rate)
    labels = {"emotion": clip.emotion, "action": clip.action}
    return [
        clip.recording.segments.create(start=at, stop=at + frames, **labels) for at in range(count)
    ]


def film(path, shade=100):
    """A second of grey with sound, and a name in its metadata."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        container.metadata["title"] = NAME
        video = container.add_stream("libx264", 10)
        video.width, video.height = 64, 48
        audio = container.add_stream("aac", 8000, layout="mono")
        for _ in range(10):
            pixels = np.full((48, 64, 3), shade, np.uint8)
            container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        sound.sample_rate, sound.pts = 8000, 0
        container.mux(video.encode(None) + audio.encode(sound) + audio.encode(None))
    return path


def arrived(user, contents):
    """An upload's id and folder. `contents` has, by name, bytes or the shade of a video."""
    batch = uuid.uuid4()
    folder = uploads.folder_of(user, batch)
    for name, content in contents.items():
        path = files.path(f"{folder}/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        film(path, content) if isinstance(content, int) else path.write_bytes(content)
    return batch, folder


def uploaded(user, corpus, contents, **source):
    upload = VideoUpload(corpus=corpus, folder=arrived(user, contents)[1], **source)
    uploading.start(upload)
    run_jobs()
    return VideoUpload.objects.get(pk=upload.pk)
