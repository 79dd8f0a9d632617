"""Approvals and bonuses as files, and erasing who a participant was once they are paid."""

from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from labs.errors import InputError
from studies.models import Invitation, Participant, Payout, Pool, Study

_TIED = ~Q(worker="", submission="", completion_code="")
KEPT_EXPORTED = timedelta(days=7)  # so that a file stays whole, in case its download was lost
# Past the date for withdrawing. Many labs pay through the recruiter, and never export a file.
KEPT_AT_MOST = timedelta(days=90)


def due(pool: Pool, kind: str) -> QuerySet[Participant]:
    """Everyone who finished is due their pay, excluded or not, unless it is withheld."""
    # A code stands in for an id only where there are no ids: Prolific's is the same for everyone.
    known = pool.participants.filter(_TIED if pool.recruiter == "open" else ~Q(worker=""))
    if kind == Payout.Kind.BONUSES:
        return known.filter(bonus__gt=0, bonus_payout=None)
    return known.filter(finished_at__isnull=False, withheld=False, approval=None)


def _lock(pool: Pool) -> None:
    """The study's row, since participants' rows may not be locked after the pool's."""
    Study.objects.select_for_update(no_key=True).only("pk").get(pk=pool.study_id)


@transaction.atomic
def pay_out(pool: Pool, kind: Payout.Kind) -> Payout:
    """Record a file of those who are due, so that no later one lists them again."""
    _lock(pool)
    ids = list(due(pool, kind).values_list("pk", flat=True))
    if not ids:
        raise InputError("Nobody is waiting for that.")
    payout = pool.payouts.create(kind=kind, size=len(ids))
    field = "bonus_payout" if kind == Payout.Kind.BONUSES else "approval"
    Participant.objects.filter(pk__in=ids).update(**{field: payout})
    return payout


def payout_text(payout: Payout) -> str:
    """In Prolific's form, with no header. Without a worker id, the completion code stands in."""
    bonuses = payout.kind == Payout.Kind.BONUSES
    listed = (payout.rewarded if bonuses else payout.approved).filter(_TIED).order_by("pk")
    return "".join(
        f"{worker or code},{bonus}\n" if bonuses else f"{worker or code}\n"
        for worker, code, bonus in listed.values_list("worker", "completion_code", "bonus")
    )


@transaction.atomic
def set_payment(participant: Participant, withheld: bool, bonus: Decimal) -> None:
    _lock(participant.pool)
    participant.refresh_from_db()
    if participant.approval_id and withheld:
        raise InputError("Their approval has been exported already.")
    if participant.bonus_payout_id and bonus != participant.bonus:
        raise InputError("Their bonus has been exported already.")
    if bonus != participant.bonus and not (participant.worker or participant.completion_code):
        raise InputError("There is no id to pay a bonus to.")
    Participant.objects.filter(pk=participant.pk).update(withheld=withheld, bonus=bonus)


@transaction.atomic
def forget_workers() -> None:
    """Destroy the tie to a person once they can no longer withdraw and nothing is owed to them."""
    now = timezone.now()
    exported = now - KEPT_EXPORTED
    paid = Q(approval__created_at__lt=exported) | Q(withheld=True) | Q(finished_at=None)
    paid |= Q(approval=None, withdraw_by__lt=now.date() - KEPT_AT_MOST)
    paid |= Q(recruiter="sona", finished_at__lt=exported)  # it gives credit as they leave
    rewarded = Q(bonus=0) | Q(bonus_payout__created_at__lt=exported)
    over = Participant.objects.filter(_TIED, paid, rewarded, withdraw_by__lt=now.date())
    over = over.exclude(state=Participant.State.ACTIVE)
    Invitation.objects.filter(
        code__in=over.filter(recruiter="invitations").values("worker")
    ).delete()
    over.update(worker="", submission="", completion_code="")
