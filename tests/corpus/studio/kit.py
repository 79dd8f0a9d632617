"""Things that the studio's tests share."""

import uuid
import wave

import numpy as np

from corpus.importing.staging import corpus_named
from corpus.studio import material, music, sheets
from labs import files

BEGAN = 1_800_000_000.0


def prepared(lab, *actors):
    corpus = corpus_named(lab, "Planned")
    material.add_starter_set(corpus)
    material.add_actors(corpus, actors)
    return corpus


def drawn(corpus, actors=None, **plan):
    rows = [list(each.all()) for each in (corpus.emotions, corpus.actions)]
    actors = actors or list(corpus.actors.all())
    return sheets.draw_scenario_sheets(
        corpus, actors, *rows, sheets.ScenarioPlan(**{"seed": 1, **plan})
    )


def tone(path, seconds=2):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as out:
        out.setparams((1, 2, 8000, 0, "NONE", ""))
        out.writeframes((np.sin(np.arange(8000 * seconds) / 3) * 9000).astype("<i2").tobytes())
    return path


def piece(corpus, emotion, name="tune"):
    source = tone(files.path(f"uploads/{uuid.uuid4().hex}/{name}.wav"))
    return music.add_music(corpus, corpus.emotions.get(name=emotion), [source])[0]


def cue(kind, seconds, step=0, spare=False):
    return {
        "key": str(uuid.uuid4()),
        "kind": kind,
        "at": BEGAN + seconds,
        "step": step,
        "spare": spare,
    }


def long_take(corpus, actor=None):
    """The longest recording, of over three seconds."""
    recording = corpus.recordings.filter(**({"actor": actor} if actor else {})).latest("frames")
    assert recording.duration > 3
    return recording


def clips(recording):
    return [
        (s.start / recording.rate, s.stop / recording.rate, s.emotion.name, str(s.action), s.take)
        for s in recording.segments.filter(current=True).order_by("start")
    ]
