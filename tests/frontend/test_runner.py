import re
import subprocess
import sys
from datetime import date

import pytest
from django.db import OperationalError, connection
from django.test import Client

from corpus.models import Segment
from studies import taking
from studies.models import Participant, Trial, new_secret
from studies.selection import Selection
from tests import factories

AGREE = {"consent": "on", "adult": "on"}
JSON = {"content_type": "application/json", "headers": {"Accept": "application/json"}}


@pytest.fixture
def session(client, study):
    entry = f"/s/{study.pools.get().code}/"
    client.get(entry)
    return client.post(entry, AGREE).url


def test_nobody_is_stored_before_consent_or_twice_after_it(client, study):
    entry = f"/s/{study.pools.get().code}/"
    client.get(entry)
    client.post(entry, {"consent": "on"})
    assert not Participant.objects.exists()
    addresses = {client.post(entry, AGREE).url for _ in range(2)} | {client.get(entry).url}
    assert addresses == {f"/p/{Participant.objects.get().token}/"}


def test_what_a_rater_gets_does_not_change_with_the_hidden_labels(client, study, session):
    def sent():
        responses = [client.get(session + path) for path in ("", "state", "trials/1/video")]
        # The expiry is the time of the request.
        headers = [{k: v for k, v in r.headers.items() if k != "Expires"} for r in responses]
        return headers, [response.getvalue() for response in responses]

    before = sent()
    anger, sadness = study.corpus.emotions.all()
    for stimulus in study.stimuli.all():
        segment = stimulus.segment
        segment.emotion = anger if segment.emotion == sadness else sadness
        segment.save()
    study.corpus.recordings.update(actor=study.corpus.actors.first(), source_name="other")
    assert sent() == before
    assert not {"ETag", "Last-Modified"} & set(before[0][2])


def test_video_answers_range_requests(client, session):
    def asked(range_):
        return client.get(f"{session}trials/1/video", headers={"Range": range_})

    first = asked("bytes=0-1")
    assert (first.status_code, len(first.getvalue()), first["Content-Type"]) == (
        206,
        2,
        "video/mp4",
    )
    assert asked("bytes=99999999-").status_code == 416


@pytest.mark.parametrize(
    "change",
    [{"cue_speed": 6}, {"cue_speed": True}, {"emotion_anger": None}, {"emotion_other_text": ["x"]}],
)
def test_a_bad_answer_is_refused_and_not_stored(client, study, session, change):
    response = client.post(f"{session}trials/1", factories.answers(study, **change), **JSON)
    assert response.status_code == 400
    assert response.json()["error"].startswith("Please")
    assert client.post(f"{session}trials/1", "[", **JSON).status_code == 400
    assert not Trial.objects.exclude(rated_at=None).exists()


def test_the_code_comes_only_with_the_last_answer(client, study, session):
    given = factories.answers(study, emotion_other_text="odd\0 text")
    for position in (1, 2, 2, 3, 4):
        assert 'id="code"' not in client.get(session).text
        client.post(f"{session}trials/{position}", given, **JSON)
    assert f'id="code">{Participant.objects.get().completion_code}<' in client.get(session).text


def test_catch_gold_and_repeated_clips_look_like_any_other(client, corpus):
    gold = Selection(roles={Segment.objects.first().pk: "gold"})
    study = factories.launched(corpus, selection=gold, catch_clips=1, repeats=1, context="Look")
    participant = taking.enrol(study.pools.get(), new_secret())
    session, looks = f"/p/{participant.token}/", set()
    for position in range(1, 8):
        trial = client.get(f"{session}state").json()["trials"][0]
        headers = dict(client.get(session + trial["video"]).headers, **{"Content-Length": ""})
        looks.add(f"{trial} {headers}".replace(f"trials/{position}", ""))
        client.post(session + trial["answer"], factories.answers(study), **JSON)
    assert {trial.role for trial in participant.trials.all()} == {
        "rating",
        "gold",
        "catch",
        "repeat",
    }
    assert len(looks) == 1


def test_a_participant_withdraws_by_their_link(client, study, session):
    factories.rate_all(Participant.objects.get())
    client.get(f"{session}withdraw/")
    assert Trial.objects.count() == 4
    assert "are erased" in client.post(f"{session}withdraw/", follow=True).text
    assert client.post(f"{session}trials/1", factories.answers(study), **JSON).status_code == 404
    assert not Trial.objects.exists()


@pytest.mark.parametrize(
    ("language", "text"), [("fr", "jusqu.au 5 janvier"), ("de", "bis zum 5.? Januar")]
)
def test_the_consent_states_the_date_in_the_study_s_language(
    client, corpus, monkeypatch, language, text
):
    study = factories.launched(corpus, language=language)
    monkeypatch.setattr(taking, "withdrawal_date", lambda _: date(2030, 1, 5))
    assert re.search(f"{text} 2030", client.get(f"/s/{study.pools.get().code}/").text)


def test_the_experimenter_s_text_stays_text(client, study):
    study.title = "<i>title</i>"
    study.design["consent"] = "<script>x</script> **bold** [a](javascript:x) ![a](/picture.png)"
    study.save()
    text = client.get(f"/s/{study.pools.get().code}/").text
    assert "<strong>bold</strong>" in text
    assert [tag for tag in ("<i>", "<script>", '"javascript:', "<img") if tag in text] == []


def test_starting_the_site_and_the_command_loads_no_numerical_library():
    code = (
        "import sys, kinesphere.wsgi, kinesphere.urls, kinesphere.cli; kinesphere.cli._parser();"
        "print([m for m in ('numpy', 'pandas', 'numba', 'av') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_without_its_cookie_a_consent_is_explained_and_not_taken(study):
    response = Client(enforce_csrf_checks=True).post(f"/s/{study.pools.get().code}/", AGREE)
    assert "cookies" in response.text
    assert (Participant.objects.count(), len(response.cookies)) == (0, 0)


def test_a_full_study_says_so_before_the_consent(client, study):
    factories.fill(study.pools.get())
    text = client.get(f"/s/{study.pools.get().code}/").text
    assert 'name="adult"' not in text
    assert "all the participants that it needs" in text


def test_a_draft_s_link_says_to_come_back(client, corpus):
    pool = factories.drafted(corpus).pools.get()
    assert "try again later" in client.get(f"/s/{pool.code}/").text


def test_a_trial_takes_few_queries(client, study, session, django_assert_num_queries, monkeypatch):
    monkeypatch.setattr("labs.statements.PLAN_SECONDS", 10**6)
    client.get(f"{session}trials/1/video")  # the first of each is prepared
    client.post(f"{session}trials/1", factories.answers(study), **JSON)
    with django_assert_num_queries(1):
        client.get(f"{session}trials/2/video")
    with django_assert_num_queries(2 if connection.vendor == "postgresql" else 5):
        client.post(f"{session}trials/2", factories.answers(study), **JSON)
    assert client.get(f"{session}trials/{10**30}/video").status_code == 404


def test_pages_wait_out_an_outage_in_the_browser_s_language(client, study, session):
    def away(*_):
        raise OperationalError

    pages = (f"/s/{study.pools.get().code}/", session)
    with connection.execute_wrapper(away):
        answers = [client.get(page, headers={"Accept-Language": "de-AT"}) for page in pages]
    for answer in answers:
        assert (answer.status_code, answer["Refresh"]) == (503, "5")
        assert "Keine Verbindung" in answer.text
