"""Who may see a release, and who may have its data. Lists, pages and files all ask here."""

from collections.abc import Iterable

from django.db.models import BooleanField, Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from analysis.models import Release
from analysis.models.sharing import Access, Grant, Signature
from analysis.sharing.terms import terms_of
from labs.access import labs_of
from labs.models import Role, User

# These describe the data and hold none, so that people can judge a release before they ask for it.
DESCRIPTIONS = (
    *("README.md", "DATASHEET.md", "CODEBOOK.md", "CHANGES.md", "LICENSE.txt", "CITATION.cff"),
    *("croissant.json", "datacite.json", "SHA256SUMS"),
)
FIGURES, SAMPLES = "figures/", "samples/"


def _whether(condition: Q) -> Case:
    """False, and never null, for a study that has no terms."""
    return Case(When(condition, then=True), default=False, output_field=BooleanField())


def with_standing(grants: QuerySet[Grant]) -> QuerySet[Grant]:
    """A grant is `active` if it `holds` under today's terms and today's text is `signed`."""
    signatures = Signature.objects.filter(
        study=OuterRef("study"), user=OuterRef("user"), text=OuterRef("study__sharing__agreement")
    )
    enough = Q(study__sharing__access=Access.AGREEMENT) | Q(
        study__sharing__access=Access.APPROVAL, approved=True
    )
    current = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return grants.annotate(
        signed=_whether(Q(study__sharing__agreement="") | Q(Exists(signatures))),
        holds=_whether(enough & current & Q(revoked_at=None)),
        active=_whether(Q(signed=True, holds=True)),
    )


def releases_for(user: User | None) -> QuerySet[Release]:
    """The releases that `user` may know of. None is a visitor without an account.

    A pilot's are the lab's alone once the study has a release of people's ratings.
    """
    rated = Release._base_manager.filter(study=OuterRef("study"), simulated=False)
    shared = Q(study__sharing__access__in=(Access.OPEN, Access.AGREEMENT, Access.APPROVAL))
    shared &= Q(simulated=False) | ~Q(Exists(rated))
    allowed = Q(study__sharing__access=Access.OPEN)
    if user:
        member = Q(study__corpus__lab__in=labs_of(user, Role.ANALYST).order_by())
        grants = with_standing(Grant.objects.filter(user=user)).filter(Q(active=True))
        shared |= member
        allowed |= member | Q(study__in=grants.values("study"))
    access = Coalesce("study__sharing__access", Value(Access.PRIVATE.value))
    releases = Release.objects.filter(shared).annotate(allowed=_whether(allowed), access=access)
    unread = ("settings", "study__design", "study__selection")
    return releases.select_related("study__sharing", "study__corpus__lab").defer(*unread)


def is_allowed(release: Release) -> bool:
    """Whether the visitor for whom `releases_for` found it may have its data."""
    return bool(vars(release)["allowed"])


def is_description(name: str) -> bool:
    return name in DESCRIPTIONS or name.startswith(FIGURES)


def may_read(release: Release, name: str) -> bool:
    if release.withdrawn:
        return False
    if is_allowed(release) or is_description(name):
        return True
    return name.startswith(SAMPLES) and terms_of(release.study).public_samples


def current_versions(releases: Iterable[Release]) -> list[Release]:
    """Of each study, the newest version that is served, or else its newest. Newest first.

    Simulated raters never stand in for people, so the lab may see two of a study.
    """
    ranked = sorted(releases, key=lambda each: (not each.withdrawn, each.version))
    best = {(each.study_id, each.simulated): each for each in ranked}
    return sorted(best.values(), key=lambda each: -each.pk)


def newest_good(release: Release) -> Release | None:
    versions = Release.objects.filter(study=release.study_id, simulated=release.simulated)
    (best,) = current_versions(versions.defer("files", "about"))
    return None if best.withdrawn else best


def matching(releases: QuerySet[Release], words: str) -> QuerySet[Release]:
    """Those with every word in their title, description or lab's name."""
    for word in words.split():
        releases = releases.filter(
            Q(title__icontains=word)
            | Q(about__description__icontains=word)
            | Q(study__corpus__lab__name__icontains=word)
        )
    return releases
