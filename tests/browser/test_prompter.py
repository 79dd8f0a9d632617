import time

import pytest
from playwright.sync_api import expect

from corpus.models.studio import Cue, CueLog, RunSheet
from corpus.studio import cues, material
from tests import factories
from tests.corpus.studio import kit
from tests.corpus.test_video import film


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_from_an_empty_corpus_through_the_prompter_to_segments(page, sign_in, cast, takes):
    actor = (takes / "labels.csv").read_text().splitlines()[1].split(",")[1]
    sign_in(cast.experimenter)
    page.goto("/corpora/")
    click(page, "New corpus", "link")
    page.get_by_label("Name").fill("Planned")
    page.get_by_label("Begin with the starter set").check()
    click(page, "Create corpus")
    click(page, "Add actors", "link")
    page.get_by_label("Names").fill(actor)
    click(page, "Add")
    click(page, "Draw up with scenarios", "link")
    page.get_by_label("neutral").uncheck()
    click(page, "Draw up")
    click(page, "Start a session")
    sheet = RunSheet.objects.get()
    first, second = sheet.steps[:2]
    expect(page.locator("#story")).to_have_text(first["story"])
    expect(page.locator("#action")).to_have_text(f"{first['action']} × 4")  # noqa: RUF001

    def press(seconds, key):
        page.clock.set_fixed_time(kit.BEGAN + seconds)
        page.keyboard.press(key)

    press(0, "c")
    expect(page.locator("#outbox")).to_have_text("All cues saved.")
    page.route("**/cues", lambda route: route.abort())
    press(0.1, "s")
    press(0.2, "Space")
    press(0.8, "n")
    page.reload()
    expect(page.locator("#state")).to_have_text("Go: repetition 2")
    expect(page.locator("#story")).to_have_text(first["spare"]["story"])
    for seconds, key in (
        (1.4, "Space"),
        (1.5, "Space"),
        (1.8, "d"),
        (2, "PageDown"),
        (2.5, "Space"),
    ):
        press(seconds, key)
    expect(page.locator("#outbox")).to_contain_text("7 cues are kept in this browser")
    assert Cue.objects.count() == 1

    corpus = factories.imported(cast.lab, takes, name="Planned").corpus
    recording = kit.long_take(corpus, sheet.actor)
    click(page, "Cue log", "link")
    page.unroute("**/cues")
    expect(page.get_by_text("8 cues, 3 takes")).to_be_visible(timeout=20_000)
    assert page.evaluate("() => localStorage.length") == 0
    page.get_by_label("Recording", exact=True).select_option(str(recording.pk))
    page.get_by_label("Its time in the recording").fill("0.5")
    click(page, "Preview the clips")
    click(page, "Make 3 clips")
    expect(page.get_by_text("cut into 3 clips")).to_be_visible()
    made = kit.clips(recording)
    times = [time for clip in made for time in clip[:2]]
    assert times == pytest.approx([0.7, 1.3, 1.3, 1.9, 2.5, 3], abs=0.11)
    assert [clip[2:] for clip in made] == [
        (first["emotion"], first["action"], "1"),
        (first["emotion"], first["action"], "2"),
        (second["emotion"], second["action"], "1"),
    ]
    scenarios = recording.segments.filter(current=True).values_list("scenario__name", flat=True)
    assert set(scenarios) == {first["spare"]["scenario"]}


def test_uploaded_music_plays_its_script_without_a_connection(page, sign_in, cast, tmp_path):
    corpus = kit.prepared(cast.lab, "one")
    material.add_term(corpus, "emotion", "calm")
    kit.piece(corpus, "joy")
    sign_in(cast.experimenter)
    page.goto(f"/corpora/{corpus.pk}/studio/music/new/")
    page.get_by_label("Emotion").select_option(label="calm")
    page.get_by_label("Files").set_input_files(kit.tone(tmp_path / "slow.wav"))
    click(page, "Upload")
    expect(page.get_by_role("link", name="slow")).to_be_visible(timeout=20_000)
    page.goto(f"/corpora/{corpus.pk}/studio/music-sheets/")
    for label, value in (("Times that", 1), ("Shortest", 2), ("Longest", 2), ("Fade", 1)):
        page.get_by_label(label).fill(str(value))
    click(page, "Draw up")
    page.add_init_script(
        "window.heard = []; window.Audio = class extends Audio "
        "{ constructor(source) { super(source); heard.push(this); } }"
    )
    click(page, "Start a session")
    expect(page.locator("#state")).to_have_text("Ready", timeout=20_000)
    log = CueLog.objects.get()
    emotions = [step["emotion"] for step in log.sheet.steps]

    page.keyboard.press("Space")
    expect(page.locator("#emotion")).to_have_text(emotions[0])
    page.reload()
    expect(page.locator("#state")).to_have_text("Ready", timeout=20_000)
    page.keyboard.press("d")
    page.context.set_offline(True)
    began = time.time()
    page.keyboard.press("Space")
    expect(page.locator("#state")).to_have_text("Finished", timeout=20_000)
    assert page.evaluate("() => heard.map(a => a.played.end(0) > 1)") == [True, True]
    page.context.set_offline(False)
    expect(page.locator("#outbox")).to_have_text("All cues saved.", timeout=20_000)
    kinds = ["start", "stop", "discard", "start", "start", "stop"]
    assert list(log.cues.values_list("kind", flat=True)) == kinds
    played = cues.takes_of(log)
    assert [take.labels["emotion"] for take in played] == emotions
    assert began + 1 <= played[0].start
    assert played[1].start - played[0].end == pytest.approx(1)
    assert all(take.end - take.start > 0.99 for take in played)


def test_a_videos_cut_appears_without_reloading_the_editor(page, sign_in, cast, corpus, tmp_path):
    sign_in(cast.experimenter)
    page.goto(f"/recordings/{kit.long_take(corpus).pk}/")
    click(page, "Attach videos", "link")
    page.get_by_label("Or an offset").fill("1")
    page.get_by_label("Files").set_input_files(film(tmp_path / "side.mp4"))
    click(page, "Attach")
    expect(page.get_by_text("It is being cut")).to_be_visible(timeout=20_000)
    page.evaluate("() => { window.unsaved = true; }")
    factories.run_jobs()
    page.wait_for_function("() => document.querySelector('#reference-videos video')?.duration == 3")
    assert page.evaluate("() => window.unsaved")
