import json
import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.labels.vocabulary import labels_of, relabel
from corpus.models import Consent, Recording, Segment, Skeleton
from corpus.motion.reading import read_motion
from corpus.segments import Cut, set_segments
from frontend.console.clips import urls
from tests import factories
from tests.corpus.nameless import ANSWER, import_nameless

JSON = {"Accept": "application/json"}


@pytest.fixture
def whole(corpus):
    return Segment.objects.filter(emotion__name="anger", action__name="walk").first()


def at(name, row):
    return reverse(name, args=[row.pk])


def test_no_address_opens_to_another_lab_or_an_analyst(client, cast, corpus, whole, tmp_path):
    import_nameless(cast.lab, tmp_path / "in")
    rows = {
        "corpora": corpus,
        "segments": whole,
        "recordings": whole.recording,
        "skeletons": Skeleton.objects.get(),
    }
    addresses = [at(url.name, rows[str(url.pattern).split("/")[0]]) + "?by=cycles" for url in urls]
    for user in (cast.outsider, cast.analyst):
        client.force_login(user)
        for address in addresses:
            codes = {client.get(address).status_code, client.post(address).status_code}
            assert codes - {405} == {404}, address
    client.force_login(cast.experimenter)
    assert {client.get(address).status_code for address in addresses} == {200, 405}


def test_filters_and_the_grid_agree(console, corpus, whole):
    def count(query):
        return console.get(f"{at('clips', corpus)}?{query}").context["page"].paginator.count

    Recording.objects.filter(pk=whole.recording_id).update(flagged=True)
    relabel(corpus, {whole: {"emotion": ""}})
    set_segments(whole.recording, [Cut(0, 1), Cut(1, 2)])
    queries = (
        "",
        "show=flagged",
        "show=cut",
        "emotion=none",
        "file=KNOCK",
        "actor=0",
        "recording=x",
    )
    assert [count(query) for query in queries] == [9, 2, 2, 2, 4, 0, 0]
    grid = console.get(at("coverage", corpus)).context
    cells = [cell for each in grid["grids"] for _, row in each.rows for cell in row]
    assert (len(cells), grid["holes"]) == (12, 4)
    assert all(count(query) == size for size, query in cells)
    corpus.actors.filter(recordings=whole.recording).update(consent=Consent.WITHDRAWN)
    assert (count(""), count("show=withdrawn")) == (4, 5)


def test_next_and_previous_follow_the_list_across_recordings(console, corpus, whole):
    set_segments(whole.recording, [Cut(0, 1), Cut(0, 2)])
    listed = list(console.get(at("clips", corpus)).context["clips"])
    pages = [console.get(at("clip", clip)).context for clip in listed]
    assert [page["next"] for page in pages] == [*listed[1:], None]
    assert [page["previous"] for page in pages] == [None, *listed[:-1]]


def test_pages_take_no_more_queries_as_clips_grow(console, corpus, whole):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for address in (
                at("clips", corpus),
                at("coverage", corpus),
                at("editor", whole.recording),
            ):
                console.get(address)
        return len(captured)

    before = queries()
    set_segments(whole.recording, [Cut(0, 1 + n / 30, {"action": f"a{n}"}) for n in range(50)])
    assert queries() <= before


def test_downloads_and_windows_hold_the_right_frames(console, takes, whole):
    recording = whole.recording
    (clip,) = set_segments(recording, [Cut(1, 2)])
    original = console.get(at("original", recording)).getvalue()
    assert original == (takes / recording.source_name).read_bytes()
    for suffix in ("bvh", "csv"):
        motion = read_motion(console.get(at(f"clip-{suffix}", clip)).content, f"clip.{suffix}")
        wrists = [each.positions[:, 8] - each.positions[:, 0] for each in (motion, clip.motion())]
        assert np.allclose(*wrists, atol=0.005)
    window = console.get(at("poses", recording), {"start": 10, "step": 2, "count": 5}).content
    points = np.frombuffer(window, "<f4").reshape(5, 23, 4)[:, :22, :3]
    assert (points == recording.motion().positions[10:20:2]).all()
    assert console.get(at("poses", recording), {"count": 10**6}, headers=JSON).status_code == 400


def test_many_clips_are_labelled_cut_and_removed(console, corpus, whole):
    address = at("clips", corpus)
    assert "Tick the clips" in console.post(address, {"do": "label", "take": "9"}).text
    console.post(address, {"do": "label", "clips": [whole.pk], "emotion": "<b>"})
    assert "<b>" not in console.get(address).text
    assert corpus.emotions.get(name="<b>").segments.get() == whole
    console.post(f"{address}?file=knock", {"do": "label", "everything": "on", "action": "tap"})
    assert [action.name for action in corpus.actions.all()] == ["tap", "walk"]
    console.post(address, {"do": "cut", "clips": [whole.pk], "by": "cycles"})
    assert "data-job" in console.get(address).text
    factories.run_jobs()
    assert whole.recording.segments.filter(current=True, whole=False).exists()
    for sure, left in (({}, 8), ({"sure": "on"}, 4)):
        console.post(f"{address}?file=knock", {"do": "remove", "everything": "on", **sure})
        assert corpus.recordings.count() == left


def test_a_sheet_is_previewed_and_asks_before_widening_consent(console, corpus, whole):
    other = corpus.actors.exclude(recordings=whole.recording).get()
    corpus.actors.filter(pk=other.pk).update(consent=Consent.MOTION)
    text = f"file,actor,start,end\n{whole.recording.source_name},{other.name},0,1"
    for name in ("relabel", "ranges"):
        Recording.objects.filter(pk=whole.recording_id).update(actor=whole.recording.actor)
        sheet = SimpleUploadedFile("sheet.csv", text.encode())
        page = console.post(at(name, corpus), {"sheet": sheet})
        assert page.context["preview"]["count"] == 1
        kept = {"apply": "", **dict(re.findall(r'name="(kept\w*)" value="([^"]+)"', page.text))}
        assert 'type="checkbox" name="widen_consent"' in console.post(at(name, corpus), kept).text
        assert (other.recordings.count(), whole.recording.segments.count()) == (4, 1)
        console.post(at(name, corpus), {**kept, "widen_consent": "on"})
        assert other.recordings.count() == 5
    assert whole.recording.segments.get(current=True).stop == 30


def test_a_finished_video_is_labelled_but_not_cut(console, corpus, whole):
    Recording.objects.filter(pk=whole.recording_id).update(motion_digest="")
    assert console.get(at("clips", corpus), {"show": "video"}).context["clips"].get() == whole
    page = console.post(at("clip", whole), {"emotion": "joy"}, follow=True)
    assert "finished video" in page.text
    assert labels_of(Segment.objects.get(pk=whole.pk)) == {**labels_of(whole), "emotion": "joy"}
    for name, row in (("editor", whole.recording), ("poses", whole.recording), ("clip-bvh", whole)):
        assert console.get(at(name, row)).status_code == 400


def test_a_save_does_not_silently_replace_anothers(console, whole):
    recording = whole.recording

    def save(version, cuts):
        data = {"version": version, "cuts": json.dumps(cuts)}
        return console.post(at("save-segments", recording), data, headers=JSON)

    version = console.get(at("editor", recording)).context["state"]["version"]
    set_segments(recording, [Cut(0, 2)])
    refused = save(version, [])
    assert refused.status_code == 409
    assert save(refused.json()["version"], [{"start": "x"}]).status_code == 400
    assert save(refused.json()["version"], []).json()["cuts"] == []


def test_a_mirrored_answer_is_corrected_and_the_clips_stay(console, cast, tmp_path):
    batch = import_nameless(cast.lab, tmp_path / "in")
    address = at("skeleton", Skeleton.objects.get())
    other = {"left": "right", "right": "left"}
    mirrored = {re.sub("left|right", lambda m: other[m[0]], j): name for j, name in ANSWER.items()}
    assert "swap left and right" in console.post(address, mirrored).text
    assert console.post(address, {**mirrored, "mirrored": "on"}).url == at("import", batch)
    factories.run_jobs()
    before = Recording.objects.get()
    wrist = before.motion().positions[:, 8]
    set_segments(before, [Cut(0.2, 0.6, {"emotion": "joy"})])
    console.post(address, ANSWER)
    factories.run_jobs()
    after = Recording.objects.get()
    assert after.motion_digest != before.motion_digest
    assert np.allclose(after.motion().positions[:, 12, 1], wrist[:, 1], atol=0.01)
    clip = after.segments.get(current=True)
    assert (clip.begins, clip.emotion.name, clip.vectors.count()) == (0.2, "joy", 1)
    assert address in console.get(at("clip", clip)).text
