import json
from datetime import date

import pytest

from analysis import erasing
from analysis.models import Release
from analysis.models.releases import LooseFolder
from analysis.releases import describing, media, package, publishing
from analysis.releases.publishing import next_settings, publish, publish_again
from analysis.releases.settings import Settings
from analysis.sharing.rule import releases_for
from analysis.sharing.terms import set_terms
from corpus.labels.vocabulary import relabel
from corpus.models import Consent, Segment
from frontend.console import releases
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work, run_job
from studies import designing
from studies.models import Trial
from tests import factories
from tests.analysis.releases.reading import table, text

NOW = Settings(min_ratings=2, before_deadline=True)


@pytest.fixture
def rated(study, monkeypatch):
    monkeypatch.setattr(package, "write_report", lambda *_: ({}, []))
    factories.fill(study.pools.get())
    return study


def fresh(release):
    return Release.objects.get(pk=release.pk)


def stored():
    return len(list(files.path("").rglob("ratings.csv")))


def during_the_build(monkeypatch, event):
    write = media.write_stimuli

    def once(*arguments):
        monkeypatch.setattr(media, "write_stimuli", write)
        event()
        write(*arguments)

    monkeypatch.setattr(media, "write_stimuli", once)


def test_publishing_before_the_deadline_needs_a_confirmation_each_time(rated):
    with pytest.raises(InputError, match="Raters can withdraw until"):
        publish(rated, False)
    factories.released(rated, doi="10.5072/one", funding="A grant")
    assert next_settings(rated) == Settings(min_ratings=2, funding="A grant")
    rated.participants.update(withdraw_by=date(2020, 1, 1))
    assert publish(rated, False).open


def test_a_rater_s_withdrawal_ends_the_release_and_the_next_says_what_changed(rated):
    first = factories.released(rated, funding="A grant", doi="10.5072/one")
    before = table(first, "labels")
    erasing.withdraw(rated.participants.first())
    assert (stored(), fresh(first).why_withdrawn[:7]) == (0, "A rater")
    publish_again(first)
    factories.run_jobs()
    second = rated.releases.first()
    assert second.about["changes"] == [
        f"Version 1 is no longer served. {fresh(first).why_withdrawn}",
        "4 clips no longer validated.",
        "1 rater withdrew.",
        "Ratings went from 16 to 12.",
    ]
    after = table(second, "labels")
    assert after[["clip", "actor", "intended"]].equals(before[["clip", "actor", "intended"]])
    assert ", ".join(after["clip"][~after["validated"]]) in text(second, "CHANGES.md")
    assert (second.withdrawn, second.about["doi"]) == (False, "")
    assert "A grant" in text(second, "DATASHEET.md")


def test_lowered_consent_ends_for_good_only_the_releases_that_need_it(rated):
    gone, stays = rated.corpus.actors.all()
    leaving = rated.corpus.actors.filter(pk=gone.pk)
    plain = factories.released(rated)
    erasing.record_consent(leaving, Consent.MOTION)
    moving = factories.released(rated)
    assert set(table(moving, "clips").dropna(subset="motion")["actor"]) == {gone.code}

    erasing.record_consent(leaving, Consent.RELEASE)
    assert (fresh(plain).withdrawn, fresh(moving).withdrawn, stored()) == (False, True, 1)
    leaving.update(consent=Consent.WITHDRAWN)
    assert fresh(plain).withdrawn
    erasing.sweep()
    last = factories.released(rated)
    assert set(table(last, "labels")["actor"]) == {stays.code}
    assert {"4 clips removed.", "1 actor no longer included."} < set(last.about["changes"])
    erasing.record_consent(leaving, Consent.MOTION)
    assert [each.withdrawn for each in rated.releases.all()] == [False, True, True]
    assert stored() == 1


def test_released_motion_goes_by_the_consent_of_a_corrected_actor(rated):
    wrong, right = rated.corpus.actors.all()
    rated.corpus.actors.filter(pk=wrong.pk).update(consent=Consent.MOTION)
    release = factories.released(rated)
    clip = Segment.objects.filter(recording__actor=wrong).first()
    relabel(rated.corpus, {clip: {"actor": right.name}})
    assert "their motion" in fresh(release).why_withdrawn


@pytest.mark.parametrize("who", ["rater", "actor"])
def test_someone_who_withdraws_during_the_build_is_in_no_release(rated, monkeypatch, who):
    actor = rated.corpus.actors.filter(pk=rated.corpus.actors.first().pk)
    events = {
        "rater": lambda: erasing.withdraw(rated.participants.first()),
        "actor": lambda: erasing.record_consent(actor, Consent.WITHDRAWN),
    }
    during_the_build(monkeypatch, events[who])
    release = factories.released(rated)
    assert (release.version, release.withdrawn, stored()) == (1, False, 1)
    assert len(table(release, "ratings")) == {"rater": 12, "actor": 8}[who]


def test_a_pilot_s_release_never_stands_in_for_people_s(rated, console):
    def outside():
        return list(releases_for(None).values_list("version", flat=True))

    factories.fill(designing.pilot_pool(rated))
    set_terms(rated, access="open")
    factories.released(rated, True)
    assert outside() == [1]
    real = factories.released(rated, title="Gaits")
    assert real.about["changes"] == ["The first version with people's ratings."]
    factories.released(rated, True, title="Pilot")
    assert (outside(), next_settings(rated).title) == ([2], "Gaits")
    erasing.record_consent(rated.corpus.actors.filter(pk=real.actors.first().pk), Consent.RATING)
    assert outside() == [2]
    console.post(f"/studies/{rated.pk}/releases/again/")
    factories.run_jobs()
    again = rated.releases.first()
    assert (outside(), again.title, again.simulated) == ([4, 2], "Gaits", False)
    assert again.about["changes"][0].startswith("Version 2 is no longer served")


def test_the_rule_is_tried_and_free_text_is_reviewed_over_rest(study, console):
    def review(**keys):
        return console.post(f"{root}texts/review/", keys, "application/json").status_code

    def approved():
        return [each["approved"] for each in console.get(f"{root}texts/").json()["texts"]]

    factories.fill(study.pools.get(), perceive=lambda _: ["anger"], emotion_other_text="weary")
    root = f"/api/v1/studies/{study.pk}/releases/"
    assert console.get(f"{root}preview/").json()["validated"] == 0
    kept = console.get(f"{root}preview/?min_ratings=2").json()
    assert kept["emotions"][0] == {"name": "anger", "clips": 4, "validated": 4}
    for wrong in ("min_agreement=2", "min_agreement=nan", "min_rating=2", "simulated=true"):
        assert console.get(f"{root}preview/?{wrong}").status_code == 400
    (said,) = console.get(f"{root}texts/").json()["texts"]
    assert (said["text"], said["times"]) == ("weary", 16)
    assert (review(approve=[said["key"], "other"]), approved()) == (400, [False])
    assert (review(approve=[said["key"]]), review(), approved()) == (204, 204, [True])
    assert (review(withhold=[said["key"]]), approved()) == (204, [False])


def test_two_publishes_at_once_get_two_versions(rated, monkeypatch):
    publish(rated, False, NOW)
    other = publish(rated, False, NOW.changed(min_ratings=3))
    during_the_build(monkeypatch, lambda: run_job(other.pk))
    factories.run_jobs()
    stated = [json.loads(text(each, "datapackage.json")) for each in rated.releases.all()]
    found = [(each["version"], each["provenance"]["rule"]["min_ratings"]) for each in stated]
    assert (found, stored()) == ([("2", 2), ("1", 3)], 2)


def test_a_job_that_runs_twice_publishes_once(rated, monkeypatch):
    job = publish(rated, False, NOW)
    during_the_build(monkeypatch, lambda: publishing.release_job(Work(job), **job.params))
    factories.run_jobs()
    Job.objects.filter(pk=job.pk).update(state=Job.State.CANCELLED)
    jobs.resume(job)
    factories.run_jobs()
    assert (Release.objects.count(), stored(), LooseFolder.objects.count()) == (1, 1, 0)


def test_the_folder_of_a_killed_build_goes_once_its_job_has_stopped(rated):
    job = jobs.claim(publish(rated, False, NOW).pk)
    left = LooseFolder.objects.create(name="labs/1/releases/killed", job=job)
    with files.saving() as draft_of:
        draft_of(left.name).mkdir()
        (draft_of(left.name) / "ratings.csv").touch()
    erasing.sweep()
    assert stored() == 1
    jobs.end(job, Job.State.FAILED)
    erasing.sweep()
    assert (stored(), LooseFolder.objects.count()) == (0, 0)


def test_an_invalid_package_is_not_published(rated, monkeypatch):
    def error():
        job = publish(rated, False, NOW)
        factories.run_jobs(may_fail=True)
        assert (Release.objects.count(), stored(), LooseFolder.objects.count()) == (0, 0, 0)
        return Job.objects.get(pk=job.pk).error.removeprefix("The release is not valid: ")

    for module, name, fault, message in [
        (package.citing, "datacite", {"creators": []}, "datacite.json lacks creators"),
        (describing, "_file", {"sha256": "0"}, "a checksum of clips.parquet is wrong"),
        (describing, "data_package", {"created": "soon"}, "created"),
    ]:
        with monkeypatch.context() as patch:
            write = getattr(module, name)
            patch.setattr(module, name, lambda *given, w=write, f=fault: w(*given) | f)
            assert message in error()
    with monkeypatch.context() as patch:
        patch.setattr(media, "write_stimuli", lambda *_: None)
        assert error().startswith("stimuli.zip does not hold")
    trial = Trial.objects.first()
    Trial.objects.filter(pk=trial.pk).update(answers={**trial.answers, "cue_speed": "fast"})
    assert error().startswith("ratings.csv")


def test_the_tab_previews_reviews_publishes_and_publishes_again(console, study, monkeypatch):
    monkeypatch.setattr(package, "write_report", lambda *_: ({}, []))
    tab = f"/studies/{study.pk}/releases/"
    assert "Once the study has ratings" in console.get(tab).text
    factories.fill(study.pools.get(), perceive=lambda _: ["anger"], emotion_other_text="<weary>")
    form = {"min_ratings": 2, "min_agreement": 0.5, "licence": "CC0-1.0", "min_group": 10}
    form |= {"authors": "One\r\n\r\nTwo", "ethics": "Board 12"}

    assert "0 of 8 clips are validated" in console.get(tab).text
    monkeypatch.setattr(releases, "TRIED_UNASKED", 15)
    assert "clips are validated" not in console.get(tab).text
    kept = console.post(tab, form | {"preview": ""}).context["kept"]
    assert [tuple(row.values()) for row in kept["emotions"]] == [
        ("anger", 4, 4, 100),
        ("sadness", 4, 0, 0),
    ]
    assert [row["validated"] for row in kept["actors"]] == [2, 2]
    refused = console.post(tab, form).text
    assert "Wait, or confirm" in refused
    assert "Board 12" in refused
    assert "a DOI looks like" in console.post(tab, form | {"doi": "x"}).text
    assert not Job.objects.filter(kind="release").exists()

    page = console.get(f"{tab}texts/")
    assert "&lt;weary&gt;" in page.text
    key = page.context["page"][0].key
    console.post(f"{tab}texts/", {"read": key, "approved": key})
    console.post(tab, form | {"before_deadline": "on"})
    factories.run_jobs()
    first = study.releases.get()
    assert (first.about["authors"], first.about["licence"]["id"]) == (["One", "Two"], "CC0-1.0")
    for name in ("CITATION.cff", "datacite.json", "datapackage.json", "LICENSE.txt"):
        assert "CC0-1.0" in text(first, name)
    assert set(table(first, "ratings")["emotion_other_text"]) == {"<weary>"}
    assert "Board 12" in console.get(tab).text

    console.post(f"{tab}texts/", {"read": key})
    erasing.withdraw(study.participants.first())
    assert "Publish again without them" in console.get(tab).text
    for _ in range(2):
        console.post(f"{tab}again/")
        factories.run_jobs()
    assert [each.withdrawn for each in study.releases.all()] == [False, True]
    assert "emotion_other_text" not in table(study.releases.first(), "ratings")
