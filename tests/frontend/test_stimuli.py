import csv
import io
import zipfile
from dataclasses import asdict, replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from corpus.models import Consent
from frontend.console.stimuli import urls
from labs import files
from studies.models import SavedStyle
from tests.factories import SMALL, run_jobs
from tests.studies.stimuli.making import arrived, rendered, uploaded

JSON = {"Accept": "application/json"}


@pytest.fixture
def small(cast):
    return cast.lab.styles.create(name="Small", settings=asdict(SMALL))


def shown(response):
    return [stimulus for stimulus, _ in response.context["cards"]]


def test_an_analyst_and_another_lab_find_nothing(client, cast, corpus, small):
    upload = uploaded(cast.owner, cast.lab.corpora.create(name="Films"), {"a.mp4": 1})
    owners = {"corpora": corpus, "stimuli": rendered(corpus)[0], "styles": small}
    owners["video-uploads"] = upload
    for url in urls:
        if "pk" not in url.pattern.converters:
            continue
        address = reverse(url.name, args=[owners[str(url.pattern).split("/")[0]].pk])
        for user in (cast.analyst, cast.outsider):
            client.force_login(user)
            assert client.post(address, {"delete": ""}).status_code == 404, address
            assert client.get(address).status_code in (404, 405), address
        client.force_login(cast.experimenter)
        assert client.get(address).status_code in (200, 405), address
    client.force_login(cast.analyst)
    assert client.get(reverse("new-videos")).status_code == 404


def test_another_labs_style_or_corpus_cannot_be_named(console, cast, corpus, small):
    theirs = cast.outsider.memberships.get().lab
    style, other = theirs.styles.create(name="Secret"), theirs.corpora.create(name="Secret")
    batch = {"style": style.pk, "up_to": 1}
    assert console.post(reverse("render-stimuli", args=[corpus.pk]), batch).status_code == 400
    assert console.get(reverse("style", args=[small.pk]), {"corpus": other.pk}).status_code == 404
    form = {"batch": arrived(cast.experimenter, {"a.mp4": 1})[0], "corpus": "X", "lab": theirs.pk}
    assert "lab" in console.post(reverse("new-videos"), form).context["form"].errors
    for name in ("stimuli", "styles"):
        assert "Secret" not in console.get(reverse(name, args=[corpus.pk])).text


def test_a_filtered_batch_is_rendered_listed_and_deleted(console, corpus, small):
    page, anger = reverse("stimuli", args=[corpus.pk]), corpus.emotions.get(name="anger")
    assert "Nothing is rendered yet" in console.get(page).text
    start = reverse("render-stimuli", args=[corpus.pk], query={"emotion": anger.pk})
    assert "<progress" in console.post(start, {"style": small.pk, "up_to": 1}, follow=True).text
    small.delete()
    run_jobs()
    assert [each.segment.emotion for each in shown(console.get(page))] == [anger] * 4

    rendered(corpus, replace(SMALL, display="points"))
    listing = console.get(page)
    names = {name: token for token, name in listing.context["filters"].style_names.items()}
    points = {"style": names["Point lights, width 128, height 128, rate 10"]}
    assert (len(shown(listing)), len(shown(console.get(page, points)))) == (12, 8)
    console.post(reverse("delete-stimuli", args=[corpus.pk], query=points))
    # That style is gone now, which must not be taken for no filter.
    assert (
        console.post(reverse("delete-stimuli", args=[corpus.pk], query=points)).status_code == 400
    )
    assert [each.style for each in corpus.stimuli.all()] == [asdict(SMALL)] * 4


def test_the_list_leaves_out_catch_clips_and_withdrawn_actors_in_few_queries(console, corpus):
    page, gone = reverse("stimuli", args=[corpus.pk]), corpus.actors.first()
    first = rendered(corpus, actor=gone.pk)[0]
    with CaptureQueriesContext(connection) as few:
        console.get(page)
    count, stimuli = len(few), rendered(corpus)
    corpus.stimuli.create(segment=stimuli[-1].segment, kind="catch", key="0" * 64, duration=1)
    with CaptureQueriesContext(connection) as more:
        assert len(shown(console.get(page))) == 8
    assert len(more) <= count + 1  # the jobs now number two
    corpus.actors.filter(pk=gone.pk).update(consent=Consent.WITHDRAWN)
    assert set(shown(console.get(page))) == set(stimuli[4:])
    for name in ("stimulus-video", "stimulus-poster"):
        assert console.get(reverse(name, args=[first.pk])).status_code == 404


def test_videos_come_with_posters_and_under_opaque_names(console, corpus, small):
    stimulus = rendered(corpus)[0]
    name, content = f"{stimulus.key[:16]}.mp4", files.path(stimulus.file_name).read_bytes()
    video = console.get(reverse("stimulus-video", args=[stimulus.pk]), {"download": ""})
    assert video["Content-Disposition"] == f'attachment; filename="{name}"'
    assert video.getvalue() == content
    poster = console.get(reverse("stimulus-poster", args=[stimulus.pk]))
    assert poster["Content-Type"] == Image.open(io.BytesIO(poster.getvalue())).get_format_mimetype()

    corpus.emotions.filter(pk=stimulus.segment.emotion_id).update(name="=1+1")
    sent = console.get(reverse("stimuli-archive", args=[corpus.pk])).getvalue()
    archive = zipfile.ZipFile(io.BytesIO(sent))
    rows = {
        row["file"]: row for row in csv.DictReader(archive.read("labels.csv").decode().split("\n"))
    }
    assert archive.namelist() == ["labels.csv", *sorted(rows)]
    assert (len(rows), archive.read(name)) == (8, content)
    assert [rows[name][column] for column in ("actor", "emotion", "style", "made_up")] == [
        stimulus.segment.recording.actor.code,
        "'=1+1",
        "Small",
        "true",
    ]


def test_a_style_is_saved_copied_and_deleted(console, corpus):
    form, new = {**asdict(SMALL), "name": " Côté "}, reverse("new-style", args=[corpus.pk])
    console.post(new, form)
    saved = SavedStyle.objects.get()
    assert (saved.name, saved.style) == ("Côté", SMALL)
    page = reverse("style", args=[saved.pk])
    for change, cause in [
        ({"name": "CÔTÉ"}, "already"),
        ({"name": "standard"}, "already"),
        ({"name": "Odd", "width": 129}, "even size"),
        ({"name": "Far", "distance": 21}, "less than or equal to 20"),
    ]:
        assert cause in console.post(new, form | change).text
    console.post(page, form | {"angle": 90})
    console.post(page, form | {"name": "Points", "display": "points", "copy": ""})
    assert [each.style for each in SavedStyle.objects.all()] == [
        replace(SMALL, angle=90),
        replace(SMALL, display="points"),
    ]
    console.post(page, {"delete": ""})
    assert SavedStyle.objects.get().name == "Points"


def test_the_preview_follows_the_settings_the_time_and_the_props(console, corpus):
    knock, walk = corpus.actions.all()

    def preview(**changes):
        query = {**asdict(SMALL), "action": knock.pk, **changes}
        return console.get(reverse("style-preview", args=[corpus.pk]), query, headers=JSON)

    plain = preview().content
    assert Image.open(io.BytesIO(plain)).size == (128, 128)
    assert preview(props=True).content == plain
    console.post(reverse("styles", args=[corpus.pk]), {f"prop-{knock.pk}": "door"})
    changes = [{}, {"at": 0}, {"angle": 90}, {"action": walk.pk}, {"props": True}]
    assert len({preview(**change).content for change in changes}) == len(changes)
    assert "static camera cannot" in preview(action=walk.pk, camera="static").json()["error"]
    assert preview(width="wide").json()["error"] == "Width (px): Enter a whole number."
    assert (preview(at="nan").status_code, preview(action=10**6).status_code) == (400, 400)


def test_a_wrong_pattern_loses_no_upload_and_makes_no_corpus(console, cast):
    page = reverse("new-videos")
    assert "cannot anonymise" in console.get(page).text
    batch, _ = arrived(cast.experimenter, {"joy/ann.mp4": 1, "joy/bad.mp4": b"?"})
    form = {"batch": batch, "corpus": "Films", "lab": cast.lab.pk}
    refused = console.post(page, form | {"pattern": "{emotion}.avi"}).text
    assert "fits no file" in refused
    assert "need not choose them again" in refused
    assert not cast.lab.corpora.exists()
    outcome = console.post(page, form | {"pattern": "{emotion}/{actor}.mp4"}).url
    run_jobs()
    assert "joy/bad.mp4" in console.get(outcome).text
    listing = console.get(
        reverse("stimuli", args=[cast.lab.corpora.get().pk]), {"style": "uploaded"}
    )
    (stimulus,) = shown(listing)
    assert stimulus.segment.emotion.name == "joy"
    assert shown(console.post(reverse("delete-stimulus", args=[stimulus.pk]), follow=True)) == []
