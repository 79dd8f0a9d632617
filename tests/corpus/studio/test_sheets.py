from collections import Counter
from itertools import groupby, pairwise

import av
import pytest

from corpus.models import Consent
from corpus.studio import material, music, sheets
from labs import files
from labs.errors import InputError
from tests import factories
from tests.corpus.studio import kit


def test_what_a_lab_sets_up_merges_with_what_it_imports(cast, takes):
    names = {line.split(",")[1] for line in (takes / "labels.csv").read_text().splitlines()[1:]}
    corpus = kit.prepared(cast.lab, "", *(f" {name.upper()} " for name in names))
    factories.imported(cast.lab, takes, name=corpus.name)
    assert corpus.recordings.count() == 8
    assert [rows.count() for rows in (corpus.actors, corpus.emotions, corpus.actions)] == [2, 8, 7]
    with pytest.raises(InputError, match="already the emotion “anger”"):
        material.add_term(corpus, "emotion", " Anger ", "Another text")
    with pytest.raises(InputError, match="labels clips"):
        material.remove_term(corpus.emotions.get(name="anger"))


def test_the_starter_set_keeps_the_labs_own_texts(corpus):
    material.add_term(corpus, "emotion", "ANGER", "Ours")
    material.add_starter_set(corpus)
    material.add_starter_set(corpus)
    assert corpus.emotions.get(name="anger").definition == "Ours"
    assert not corpus.emotions.filter(definition="").exists()
    assert corpus.scenarios.exclude(emotion=None).exclude(text="").count() == 30


def test_a_sheet_has_emilyas_design(cast):
    (sheet,) = kit.drawn(kit.prepared(cast.lab, "one"))
    steps = sheet.steps
    assert len([key for key, _ in groupby(step["emotion"] for step in steps)]) == 8
    assert len([key for key, _ in groupby(step["scenario"] for step in steps)]) == 7 * 3 + 2
    trials = Counter()
    for step in steps:
        trials[step["emotion"], step["action"]] += step["times"]
    assert len(trials) == 8 * 8
    for (emotion, action), count in trials.items():
        assert count == (2 if action == sheets.SEQUENCE else 8 if emotion == "neutral" else 12)
    spares = {step["spare"]["scenario"] for step in steps if step["spare"]}
    assert len(spares) == 7
    assert not spares & {step["scenario"] for step in steps}


def test_the_order_follows_the_seed_and_the_actor_alone(cast):
    corpus = kit.prepared(cast.lab, "one", "two")
    one, two = kit.drawn(corpus)
    assert kit.drawn(corpus, [two.actor])[0].steps == two.steps != one.steps
    assert kit.drawn(corpus, seed=2)[0].steps != one.steps


def test_every_emotion_and_action_comes_first_about_as_often(cast):
    firsts = [
        s.steps[0] for s in kit.drawn(kit.prepared(cast.lab, *map(str, range(160))), scenarios=1)
    ]
    for field, kinds in (("emotion", 8), ("action", 7)):
        counts = Counter(step[field] for step in firsts)
        assert len(counts) == kinds
        assert 8 <= min(counts.values()) <= max(counts.values()) <= 36


def test_an_actor_who_has_withdrawn_gets_no_sheet(cast):
    corpus = kit.prepared(cast.lab, "one")
    corpus.actors.update(consent=Consent.WITHDRAWN)
    with pytest.raises(InputError, match="withdrawn"):
        kit.drawn(corpus)


def test_a_music_script_plays_each_piece_and_never_one_emotion_twice_running(cast):
    corpus = kit.prepared(cast.lab, "one", "two")
    emotions = ["neutral", "joy", "joy", "sadness", "sadness", "anxiety", "anxiety"]
    pieces = [kit.piece(corpus, emotion) for emotion in emotions]
    actors = list(corpus.actors.all())
    for seed in range(20):
        one, two = sheets.draw_music_sheets(
            corpus, actors, pieces, sheets.MusicPlan(seed, rounds=3)
        )
        assert one.steps == two.steps
        assert Counter(step["music"] for step in one.steps) == {piece.pk: 3 for piece in pieces}
        assert all(a["emotion"] != b["emotion"] for a, b in pairwise(one.steps))
        assert all(30 <= step["seconds"] <= 50 for step in one.steps)
    with pytest.raises(InputError, match="A run sheet plays"):
        music.remove_music(pieces[0])


@pytest.mark.parametrize(
    ("suffix", "codec"), [(".mp3", "mp3"), (".flac", "flac"), (".ogg", "libopus"), (".m4a", "aac")]
)
def test_music_is_known_by_its_content(cast, tmp_path, suffix, codec):
    corpus = kit.prepared(cast.lab, "one")
    with (
        av.open(str(kit.tone(tmp_path / "a.wav"))) as source,
        av.open(str(tmp_path / f"b{suffix}"), "w") as out,
    ):
        stream = out.add_stream(codec, 48000)
        for frame in [*source.decode(audio=0), None]:
            out.mux(stream.encode(frame))
    misnamed = (tmp_path / f"b{suffix}").rename(tmp_path / "b.wav")
    (piece,) = music.add_music(corpus, corpus.emotions.first(), [misnamed])
    assert piece.file.endswith(suffix)
    assert piece.duration == pytest.approx(2, abs=0.1)


def test_a_file_that_is_not_music_is_named_and_nothing_is_kept(cast, tmp_path):
    corpus = kit.prepared(cast.lab, "one")
    (tmp_path / "notes.mp3").write_text("not sound")
    given = [kit.tone(tmp_path / "a.wav"), tmp_path / "notes.mp3"]
    with pytest.raises(InputError, match=r"notes\.mp3 is not MP3"):
        music.add_music(corpus, corpus.emotions.first(), given)
    assert not corpus.music.exists()
    assert not files.path("labs").exists()
