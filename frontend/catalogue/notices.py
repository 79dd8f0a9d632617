"""Mail about requests for access, where the server sends any. It repeats no applicant's words."""

from collections.abc import Iterable

from django.conf import settings
from django.core.mail import send_mass_mail
from django.http import HttpRequest

from analysis.models.sharing import AccessRequest
from analysis.releases.publishing import last_version
from frontend.templating import public_url
from labs.models import Role, User


def _send(subject: str, text: str, people: Iterable[User]) -> None:
    if settings.SENDS_MAIL:
        mails = [(subject, text, None, [each.email]) for each in people if each.confirmed]
        send_mass_mail(mails, fail_silently=True)  # the pages say the same


def tell_lab(request: HttpRequest, asked: AccessRequest) -> None:
    study = asked.study
    page = public_url(request, "study-requests", study.pk)
    deciders = study.corpus.lab.memberships.filter(role__gte=Role.EXPERIMENTER)
    _send(
        "A request for access waits",
        f"Someone asks for the releases of “{study.title}”. Approve or decline here:\n\n{page}\n",
        (each.user for each in deciders.select_related("user")),
    )


def tell_applicant(request: HttpRequest, asked: AccessRequest) -> None:
    if release := last_version(asked.study):
        page = public_url(request, "release-access", release.pk)
        _send(
            f"Your request for access is {asked.outcome}",
            f"The lab has {asked.outcome} your request for “{release.title}”:\n\n{page}\n",
            [asked.user],
        )
