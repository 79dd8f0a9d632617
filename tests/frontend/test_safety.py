"""What users type stays text and within limits, and what is stored stays private."""

import csv
import io
import socket
import zipfile

import pytest
from django import forms
from django.test import Client
from django.urls import get_resolver

from analysis import runs
from frontend.middleware import MAX_BODY, MAX_VALUE
from labs import files
from studies import designing, taking
from studies.design import from_template
from studies.models import new_secret
from studies.recruiters.base import Arrival
from tests import factories
from tests.frontend.crawling import Page, crawl

PLANTED = '=1+1"><planted onplanted=x>'
HUGE = "9" * 30
# The middleware's limits hold for these, and the code that reads them has lower ones.
LIMITED_FURTHER_ON = {"ApplicationForm.agreement_sha256"}


@pytest.fixture
def listener():
    """An address on loopback, which nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture
def planted(cast, corpus, listener, monkeypatch):
    """A released study with markup, a formula or an address wherever someone can type."""
    monkeypatch.setattr(runs, "TREES", 5)
    corpus.name = PLANTED
    corpus.save()
    corpus.emotions.filter(name="anger").update(name=PLANTED, definition=PLANTED)
    corpus.actions.filter(name="walk").update(name=PLANTED)
    corpus.actors.filter(pk=corpus.actors.first().pk).update(name="=Quill<planted>")
    corpus.recordings.update(source_name="=take<planted>.bvh")
    prose = (
        f"{PLANTED}\n\n<script>planted</script> [x](javascript:planted) ![x](http://{listener}/)"
    )
    asked = from_template("emilya", designing.emotions_of(corpus)).dump()["questions"]
    study = factories.launched(
        corpus,
        title=f"{PLANTED} http://{listener}/",
        questions=[*asked, {"type": "text", "key": "note", "prompt": PLANTED}],
        **dict.fromkeys(("consent", "instructions", "debriefing"), prose),
    )
    returning = {"completion_url": f"https://{listener}/?id={{id}}"}
    study.pools.update(name=PLANTED, recruiter="link", settings=returning)
    pool = study.pools.get()
    for at in range(4):
        rater = taking.enrol(pool, new_secret(), Arrival(f"worker{at}"))
        factories.rate_all(rater, note_text=PLANTED)
    runs.update_results(study, False)
    told = dict.fromkeys(("description", "purpose", "contact"), prose)
    factories.released(
        study, title=f"http://{listener}/a.csv", authors=[PLANTED], not_names=["planted"], **told
    )
    return study


def sheets_in(name, body):
    if zipfile.is_zipfile(io.BytesIO(body)):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            for member in archive.namelist():
                yield from sheets_in(member, archive.read(member))
    else:
        yield name, body


def test_typed_text_stays_text_and_stored_files_stay_private(client, cast, planted, settings):
    client.force_login(cast.owner)
    rater = planted.participants.first()
    starts = ("/", f"/p/{rater.token}/", f"/s/{rater.pool.code}/?id=newcomer")
    (outsider := Client()).force_login(cast.outsider)
    pages, cells, stored = 0, 0, 0
    for address, response, body, page in crawl(client, *starts):
        assert response.status_code < 500, address
        kind = response.get("Content-Type", "")
        if page or "svg" in kind:
            pages += b"&lt;planted" in body
            for tag, said in (page or Page(address, body.decode())).tags:
                assert tag != "planted", address
                assert "onplanted" not in said, address
                assert tag != "script" or "src" in said or "json" in said["type"], address
                assert not said.get("href", "").startswith("javascript:"), address
                assert not said.get("src", "").startswith("http"), address
        for name, sheet in sheets_in(".csv" if "csv" in kind else address, body):
            if name.endswith(".csv"):
                found = [cell for row in csv.reader(io.StringIO(sheet.decode())) for cell in row]
                cells += sum(PLANTED in cell for cell in found)
                assert not any(cell.startswith("=") for cell in found), (address, name)
            assert not (name.startswith("xl/worksheets") and b"<f>" in sheet), (address, name)
        if not page and response.status_code == 200 and not address.startswith("/api/v1/schema"):
            stored += 1
            for stranger in (Client(), outsider):
                assert stranger.get(address).status_code in (302, 401, 403, 404), address
    assert pages > 20
    assert cells > 20
    assert stored > 10
    name = planted.stimuli.first().file_name
    assert files.exists(name)
    for prefix in ("", "media/", "files/", "static/", f"static/{'../' * 12}{settings.MEDIA_ROOT}/"):
        assert client.get(f"/{prefix}{name}").status_code == 404


def all_forms(base=forms.BaseForm):
    for each in base.__subclasses__():
        yield from [each] * each.__module__.startswith("frontend.")
        yield from all_forms(each)


def has_limit(field):
    if isinstance(field, forms.DecimalField):
        return bool(field.max_digits or field.max_value)
    if isinstance(field, forms.IntegerField):
        return None not in (field.min_value, field.max_value)
    return type(field) is forms.UUIDField or getattr(field, "max_length", 0) is not None


def test_every_field_has_a_limit_and_refuses_what_cannot_be_stored(db):
    assert get_resolver().url_patterns
    fields = {
        f"{form.__name__}.{name}": field
        for form in all_forms()
        for name, field in form.declared_fields.items()
        if not isinstance(field, forms.FileField | forms.BooleanField)
        and not any(name in getattr(base, "declared_fields", ()) for base in form.__bases__)
    }
    assert len(fields) > 50
    assert {name for name, field in fields.items() if not has_limit(field)} <= LIMITED_FURTHER_ON
    for name, field in fields.items():
        wrong = ["a\0b"] if name in LIMITED_FURTHER_ON else ["a\0b", "9" * MAX_VALUE]
        for value in wrong + ["nan", "1e999"] * isinstance(field, forms.IntegerField):
            with pytest.raises(forms.ValidationError):
                field.clean(value)


def test_what_no_field_could_hold_is_refused_before_any_view(console, cast):
    for value in ("a\0b", "a" * (MAX_VALUE + 1)):
        assert console.get("/imports/new/", {"corpus": value}).status_code == 400
        assert console.post("/corpora/new/", {"name": value}).status_code == 400
    assert console.get(f"/corpora/{HUGE}/").status_code == 404
    actors = f"/corpora/{cast.lab.corpora.create(name='Empty').pk}/actors/"
    assert console.post(actors, {"actors": HUGE}).status_code < 500
    assert console.post("/corpora/new/", CONTENT_LENGTH=str(MAX_BODY + 1)).status_code == 413
