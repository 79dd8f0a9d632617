"""What people have withdrawn stays gone, whatever fails and whatever is restored."""

from datetime import date

from analysis import erasing, runs
from analysis.models import Release, Run
from analysis.reports.model import Report
from corpus.models import Actor, Consent
from labs import files
from studies.models import Participant, Trial
from tests import factories


def store(name):
    with files.saving() as draft_of:
        draft_of(name).write_text("a rater's words")


def reported(study):
    factories.fill(study.pools.get())
    run = Run(corpus=study.corpus, study=study, kind="perception", settings={"simulated": False})
    store(runs.store(run, Report("A report", [])).file_name("report.html"))
    factories.released(study)


def made_from_ratings(lab):
    return {**files.listed(f"labs/{lab.pk}/runs"), **files.listed(f"labs/{lab.pk}/releases")}


def test_a_restore_repeats_the_withdrawals_of_a_later_backup(site, cast, study):
    reported(study)
    store(f"labs/{cast.lab.pk}/releases/{'0' * 32}/ratings.csv")  # being built
    rater, (leaver, keen) = study.participants.first(), Actor.objects.all()
    # In the backup, the deadline has passed.
    study.participants.update(withdraw_by=date(2020, 1, 1))
    monday = site.back_up()
    erasing.withdraw(rater)
    erasing.record_consent(Actor.objects.filter(pk=leaver.pk), Consent.WITHDRAWN)
    erasing.record_consent(Actor.objects.filter(pk=keen.pk), Consent.MOTION)
    friday = site.back_up()
    friday.write_bytes(friday.read_bytes()[:-20_000])
    site.empty()
    assert site.restore(monday).withdrawn == 2
    assert Participant.objects.get(state="withdrawn") == rater
    assert Trial.objects.count() == 12
    assert [each.consent for each in Actor.objects.all()] == [Consent.WITHDRAWN, Consent.RELEASE]
    assert (Release.objects.get().withdrawn, made_from_ratings(cast.lab)) == (True, {})
