import csv
import io
import uuid
from types import ModuleType

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import get_resolver, path

from corpus.models import Corpus
from frontend.audit import naming
from frontend.lookup import found
from labs.models import Event, Role
from labs.tokens import create_token
from studies.models import Participant
from tests import factories


def told(lab):
    return list(lab.events.order_by("pk").values_list("text", flat=True))


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def test_changes_and_exports_read_well_and_name_no_actor_or_worker(console, cast, study):
    pool, corpus = study.pools.get(), study.corpus
    factories.fill(pool)
    rater = study.participants.first()
    Participant.objects.filter(pk=rater.pk).update(worker="Worker77")
    actor, recording = corpus.actors.first(), corpus.recordings.first()
    corpus.recordings.update(source_name="Planted.bvh")
    console.get(f"/studies/{study.pk}/monitor/")
    console.post(f"/studies/{study.pk}/steer/", {"step": "pause"})
    console.post(f"/participants/{rater.pk}/", {"exclude": "", "reason": "Worker77 slept"})
    console.post(f"/pools/{pool.pk}/steer/", {"step": "approvals"})
    payout = pool.payouts.get()
    assert "Worker77" in console.get(f"/payouts/{payout.pk}/file.csv").text
    for _ in range(2):
        console.get(f"/studies/{study.pk}/trials.csv")
    console.get(f"/recordings/{recording.pk}/original")
    relabelled = {"do": "label", "everything": "", "take": actor.name}
    console.post(f"/corpora/{corpus.pk}/clips/", relabelled)
    console.post("/corpora/new/", {"name": "Second", "lab": cast.lab.pk})
    ours = "study “Our study”"
    assert told(cast.lab) == [
        f"Paused {ours}",
        f"Excluded participant {rater.pk} of {ours}",
        f"Made a file of approvals for pool “{pool.name}” of {ours}",
        f"Downloaded payout {payout.pk} of {ours}",
        f"Downloaded the ratings of {ours}",
        f"Downloaded the original file of recording {recording.pk} of corpus “Takes”",
        "Relabelled clips of corpus “Takes”",
        "Created corpus “Second”",
    ]
    assert set(Event.objects.values_list("lab", "who")) == {(cast.lab.pk, cast.experimenter.email)}


def test_the_api_is_covered_too(cast, study):
    factories.fill(study.pools.get())
    secret = create_token(cast.experimenter, "script", "write")
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    script.put(f"/api/v1/uploads/{uuid.uuid4()}?name=Planted.bvh", b"HIERARCHY")
    script.post("/api/v1/corpora/", {"name": "Second"}, "application/json")
    script.post(f"/api/v1/studies/{study.pk}/close/")
    for address in ("jobs/", f"studies/{study.pk}/ratings/", f"actors/?corpus={study.corpus_id}"):
        assert script.get(f"/api/v1/{address}").status_code == 200
    script.get("/api/v1/participants.csv").getvalue()
    script.post(f"/api/v1/studies/{study.pk}/delete/", {"name": "Our study"}, "application/json")
    assert told(cast.lab) == [
        "Created corpus “Second”",
        "Closed study “Our study”",
        "Read the ratings of study “Our study”",
        "Read the actors of corpus “Takes”",
        "Downloaded the participants of the lab",
        "Deleted study “Our study”",
    ]


def test_what_was_refused_or_changed_nothing_is_not_noted(console, cast, study):
    console.post(f"/studies/{study.pk}/steer/", {"step": "launch"}, HTTP_REFERER="/")
    console.post(f"/studies/{study.pk}/steer/", {"step": "unknown"})
    console.post(
        f"/corpora/{study.corpus_id}/clips/", {"do": "remove", "everything": "", "sure": 1}
    )
    console.post("/corpora/new/", {"name": ""})
    console.get(entry := f"/s/{study.pools.get().code}/")
    console.post(entry, {"consent": "on", "adult": "on"})
    assert study.participants.exists()
    console.force_login(cast.outsider)
    console.post(f"/studies/{study.pk}/steer/", {"step": "pause"})
    assert not Event.objects.exists()


def test_a_new_route_is_covered_by_itself(console, cast, settings):
    def view(request, pk):
        Corpus.objects.filter(pk=found(request, Corpus, pk).pk).update(synthetic=True)
        return HttpResponse()

    settings.ROOT_URLCONF = site = ModuleType("site")
    site.urlpatterns = [path("corpora/<int:pk>/colour-scheme/", view)]
    console.post(f"/corpora/{cast.lab.corpora.create(name='Walks').pk}/colour-scheme/")
    assert told(cast.lab) == ["Changed the colour scheme of corpus “Walks”"]


def test_every_address_with_an_id_leads_to_a_model():
    firsts = {naming.words_of(r)[0] for r in routes(get_resolver().url_patterns) if ":pk>" in r}
    assert firsts - set(naming._models()) == {"account"}


def test_people_s_comings_and_goings_are_noted(client, cast):
    cast.owner.set_password("a long pass phrase")
    cast.owner.save()
    for password in ("wrong", "a long pass phrase"):
        client.post("/sign-in/", {"username": cast.owner.email, "password": password})
    client.post("/account/tokens/", {"name": "laptop"})
    client.post(f"/account/tokens/{cast.owner.tokens.get().pk}/revoke/")
    page = client.post(f"/labs/{cast.lab.pk}/members/", {"role": Role.ANALYST.value})
    (guest := Client()).force_login(cast.outsider)
    guest.post(f"/link/{page.context['secret']}/")
    member = f"/members/{cast.analyst.memberships.get().pk}/"
    client.post(member, {"role": Role.OWNER.value})
    client.post(member, {"remove": ""})
    client.post("/sign-out/")
    assert told(cast.lab) == [
        "A wrong password was tried",
        "Signed in",
        "Made an API token",
        "Revoked an API token",
        "Made an invitation for an analyst",
        "Accepted an invitation for an analyst",
        "Made analyst@example.org an owner",
        "Removed analyst@example.org from the lab",
        "Signed out",
    ]
    assert page.context["secret"] not in str(list(Event.objects.values()))
    assert Event.objects.count() == cast.lab.events.count()


def test_owners_page_through_it_and_export_it_but_cannot_change_it(client, cast):
    entry = {"lab": cast.lab, "who": "a@example.org", "kind": "change"}
    Event.objects.bulk_create(Event(text=f"=Deed {at}.", **entry) for at in range(2100))
    client.force_login(cast.owner)
    address = f"/labs/{cast.lab.pk}/audit"
    assert client.get(f"{address}/?page=2").text.count("=Deed") == 50
    assert client.get(f"{address}/?find=deed+7.").text.count("=Deed") == 1
    rows = list(csv.DictReader(io.StringIO(client.get(f"{address}.csv").getvalue().decode())))
    assert [row["text"] for row in rows[:-1]] == [f"'=Deed {at}." for at in range(2100)]
    assert rows[-1]["text"] == "Downloaded the audit log of lab “Ours”"
    event = Event.objects.first()
    for change in (event.save, event.delete, cast.lab.events.all().delete, Event.objects.update):
        with pytest.raises(TypeError):
            change()
