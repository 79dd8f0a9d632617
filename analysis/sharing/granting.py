"""How someone outside the lab comes by a grant, and loses it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.transaction import atomic
from django.utils import timezone

from analysis.models.sharing import Access, AccessRequest, Applicant, Grant, Sharing, Signature
from analysis.sharing.rule import with_standing
from analysis.sharing.terms import locked_terms
from labs.errors import InputError
from labs.models import User

Outcome = AccessRequest.Outcome


@dataclass(frozen=True)
class Standing:
    """Where one person stands with a study's terms, and what they can do next."""

    grant: Grant | None = None
    request: AccessRequest | None = None  # their latest
    must_sign: bool = False
    must_ask: bool = False

    @property
    def revoked(self) -> bool:
        return self.grant is not None and self.grant.revoked

    @property
    def waiting(self) -> bool:
        return self.request is not None and self.request.outcome == Outcome.PENDING


def standing_of(terms: Sharing, user: User) -> Standing:
    theirs = {"study": terms.study_id, "user": user}
    grant = with_standing(Grant.objects.filter(**theirs)).first()
    known = Standing(grant, AccessRequest.objects.filter(**theirs).first())
    if known.revoked or not terms.restricted:
        return known
    holds = grant is not None and vars(grant)["holds"]
    must_ask = terms.access == Access.APPROVAL and not holds and not known.waiting
    renewing = must_ask or (terms.access == Access.AGREEMENT and not holds)
    signed = Signature.objects.filter(**theirs, text=terms.agreement).exists()
    must_sign = bool(terms.agreement) and (renewing or not signed)
    return Standing(grant, known.request, must_sign, must_ask)


def _grant(terms: Sharing, user: User, who: Applicant, approved: bool) -> None:
    now = timezone.now()
    fields = {
        "name": who.name,
        "affiliation": who.affiliation,
        "approved": approved,
        "granted_at": now,
        "expires_at": now + timedelta(terms.grant_days) if terms.grant_days else None,
        "revoked_at": None,
    }
    Grant.objects.update_or_create(study_id=terms.study_id, user=user, defaults=fields)


@atomic
def apply(
    study: int,
    user: User,
    name: str,
    affiliation: str,
    purpose: str = "",
    agreement_sha256: str = "",
) -> AccessRequest | None:
    """Sign, ask or both, as the terms require. The digest names the text that `user` has read."""
    terms = locked_terms(study)
    standing = standing_of(terms, user)
    if standing.revoked:
        raise InputError("The lab has revoked your access. Only the lab can restore it.")
    who = {"study_id": study, "user": user, "name": name, "affiliation": affiliation}
    if standing.must_sign:
        if agreement_sha256 != terms.agreement_sha256:
            raise InputError("That is not the current agreement. Read it as it is now, then sign.")
        signature = Signature.objects.create(**who, email=user.email, text=terms.agreement)
        if terms.access == Access.AGREEMENT and (not standing.grant or standing.grant.expired):
            _grant(terms, user, signature, approved=False)
    if not standing.must_ask:
        return None
    if not purpose:
        raise InputError("Say what you will use the data for.")
    return AccessRequest.objects.create(**who, purpose=purpose)


@atomic
def decide(request: AccessRequest, by: User, approve: bool, reply: str = "") -> None:
    terms = locked_terms(request.study_id)
    request.refresh_from_db()
    if request.outcome != Outcome.PENDING:
        raise InputError(f"This request has already been {request.outcome}.")
    request.outcome = Outcome.APPROVED if approve else Outcome.DECLINED
    request.reply, request.decided_by, request.decided_at = reply, by, timezone.now()
    request.save()
    if approve:
        _grant(terms, request.user, request, approved=True)


@atomic
def set_revoked(grant: Grant, revoked: bool) -> None:
    locked_terms(grant.study_id)
    grant.refresh_from_db()
    if revoked != grant.revoked:
        grant.revoked_at = timezone.now() if revoked else None
        grant.save(update_fields=["revoked_at"])


def set_expiry(grant: Grant, expires_at: datetime | None) -> None:
    grant.expires_at = expires_at
    grant.save(update_fields=["expires_at"])
