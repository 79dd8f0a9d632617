from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from labs.errors import InputError
from studies import taking
from studies.models import Participant, Payout, new_secret
from studies.recruiters.base import Arrival
from studies.running import payment
from tests import factories

APPROVALS, BONUSES = Payout.Kind


@pytest.fixture
def pool(study):
    return study.pools.get()


def worker(pool, name):
    return factories.rate_all(taking.enrol(pool, new_secret(), Arrival(name, f"s-{name}")))


def exported(pool, kind):
    return payment.payout_text(payment.pay_out(pool, kind))


def test_nobody_is_listed_twice(pool):
    first, held = worker(pool, "w1"), worker(pool, "w2")
    taking.enrol(pool, new_secret(), Arrival("unfinished"))
    payment.set_payment(held, True, Decimal(0))
    payment.set_payment(first, False, Decimal("1.5"))
    assert (exported(pool, APPROVALS), exported(pool, BONUSES)) == ("w1\n", "w1,1.50\n")
    with pytest.raises(InputError, match="Nobody is waiting"):
        exported(pool, BONUSES)
    with pytest.raises(InputError, match="exported already"):
        payment.set_payment(first, False, Decimal(2))
    worker(pool, "w3")
    assert exported(pool, APPROVALS) == "w3\n"


def test_the_tie_to_a_worker_goes_only_after_both_the_date_and_the_payment(pool):
    def ties():
        payment.forget_workers()
        return sorted(Participant.objects.values_list("worker", flat=True))

    _, owed_a_bonus = worker(pool, "paid"), worker(pool, "bonus")
    payment.set_payment(owed_a_bonus, False, Decimal(1))
    payout = payment.pay_out(pool, APPROVALS)
    worker(pool, "unpaid")
    Payout.objects.update(created_at=timezone.now() - timedelta(days=8))
    assert ties() == ["bonus", "paid", "unpaid"]
    Participant.objects.update(withdraw_by=timezone.now().date() - timedelta(days=1))
    assert ties() == ["", "bonus", "unpaid"]
    forgotten = Participant.objects.get(worker="")
    assert (forgotten.submission, forgotten.completion_code, forgotten.trials.count()) == (
        "",
        "",
        4,
    )
    assert payment.payout_text(payout) == "bonus\n"


def test_an_id_goes_even_if_no_file_is_ever_exported(pool):
    for name in ("recent", "sona", "old", "owed"):
        participant = worker(pool, name)
    payment.set_payment(participant, False, Decimal(1))
    Participant.objects.filter(worker="sona").update(recruiter="sona")
    for names, days in ((["recent", "sona"], 10), (["old", "owed"], 91)):
        then = timezone.now() - timedelta(days=days)
        named = Participant.objects.filter(worker__in=names)
        named.update(finished_at=then, withdraw_by=then.date())
    payment.forget_workers()
    assert set(Participant.objects.values_list("worker", flat=True)) == {"", "recent", "owed"}
