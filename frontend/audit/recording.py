"""Noting every change, and every export, that a signed-in user's request has made."""

from collections.abc import Callable
from datetime import timedelta

from django.db import connection
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils import timezone

from frontend.audit import naming, trail, wording
from frontend.audit.naming import Subject
from labs.access import labs_of
from labs.models import Event, Job, User

READS = ("GET", "HEAD", "OPTIONS")
# In the API, reading these is an export even as JSON.
PERSONAL = {
    *("actors", "participants", "payouts", "ratings", "trials", "invitations"),
    *("access-requests", "grants", "signatures", "downloads"),
}
SAME_EXPORT = timedelta(minutes=1)  # the pages of a list, or the ranges of a file, are one entry
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
_PEOPLE = ("account", "labs", "members")
_FILTERS = {"pool": "pools", "study": "studies", "corpus": "corpora", "lab": "labs"}


class Audit:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in READS:
            response = self._get_response(request)
            if request.method == "GET" and response.status_code in (200, 206):
                _note_export(request, response)
            return response
        done = trail.Trail()
        token = trail.current.set(done)
        try:
            with connection.execute_wrapper(done.watch):
                response = self._get_response(request)
        finally:
            trail.current.reset(token)
        if done.changed and not (done.refused or done.told) and response.status_code < 400:
            _note_change(request, response, done)
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        """Look before the view does, which may delete or rename the object."""
        if request.method not in READS:
            vars(request).update(audit_subject=_addressed(request), audit_began=timezone.now())


def _words(request: HttpRequest) -> list[str]:
    """None for participants' routes, which a lab's member may take too."""
    match = request.resolver_match
    ours = match and not match.func.__module__.startswith("frontend.runner")
    return naming.words_of(match.route) if match and ours else []


def _addressed(request: HttpRequest) -> Subject | None:
    words, match = _words(request), request.resolver_match
    if not (words and match and "pk" in match.kwargs):
        return None
    return naming.addressed(words[0], int(match.kwargs["pk"]))


def _filtered_by(request: HttpRequest, user: User) -> Subject | None:
    for name, plural in _FILTERS.items():
        if (pk := request.GET.get(name, "")).isdecimal() and len(pk) < 19:
            subject = naming.addressed(plural, int(pk))
            if subject and labs_of(user).filter(pk=subject.lab).exists():
                return subject
    return None


def _note_export(request: HttpRequest, response: HttpResponseBase) -> None:
    words, route = _words(request), trail.route_of(request)
    saved = response.get("Content-Disposition", "").startswith("attachment")
    tabular = response.get("Content-Type", "").startswith(("text/csv", "application/vnd."))
    listed = " /api/" in route and PERSONAL.intersection(words)
    # Releases have a log of their own, and the schema is nobody's data.
    if not words or words[0] in ("releases", "schema") or not (saved or tabular or listed):
        return
    if not isinstance(user := request.user, User):
        return
    verb = "Downloaded" if saved or tabular else "Read"
    if subject := _addressed(request):
        what = subject.name if words[0] == "payouts" else wording.part(words, subject.name)
    elif subject := _filtered_by(request, user):
        what = wording.part(["", *words], subject.name)
    else:
        what = wording.part(["", *words], "the lab")
    entry = {"who": user.email, "kind": Event.Kind.EXPORT, "text": f"{verb} {what}", "route": route}
    entry["subject"] = subject.key if subject else ""
    for lab in [subject.lab] if subject else labs_of(user).values_list("pk", flat=True):
        recent = Event.objects.filter(lab=lab, at__gt=timezone.now() - SAME_EXPORT)
        if not recent.filter(**entry).exists():
            Event.objects.create(lab_id=lab, **entry)


def _note_change(request: HttpRequest, response: HttpResponseBase, done: trail.Trail) -> None:
    words, user = _words(request), request.user
    if not words or not isinstance(user, User):
        return
    subject: Subject | None = vars(request)["audit_subject"]
    posted = request.POST if request.content_type in _FORMS else QueryDict()
    deed = wording.deed(words, posted)
    if words[0] == "account":
        trail.account_event(request, user, deed or f"Changed {wording.part(words, 'the account')}")
        return
    made = naming.subject_of(done.created) if done.created else None
    if subject and not subject.exists():
        deed = "Deleted {}"
    elif made and not (subject and deed) and (not subject or _adds(words, response)):
        subject, deed = made, "Created {}"
    subject = subject or _queued(request, user)
    name = subject.name if subject else f"the {words[0].replace('-', ' ')}"
    text = done.said or (deed.format(name) if deed else f"Changed {wording.part(words, name)}")
    kind = Event.Kind.ACCOUNT if words[0] in _PEOPLE else Event.Kind.CHANGE
    entry = {"who": user.email, "kind": kind, "text": text, "route": trail.route_of(request)}
    entry["subject"] = subject.key if subject else ""
    for lab in [subject.lab] if subject else labs_of(user).values_list("pk", flat=True):
        Event.objects.create(lab_id=lab, **entry)


def _adds(words: list[str], response: HttpResponseBase) -> bool:
    return words[-1] in ("new", "sessions", "videos") or response.status_code in (201, 202)


def _queued(request: HttpRequest, user: User) -> Subject | None:
    """A request that names nothing, and creates nothing but a job, belongs to that job's lab."""
    jobs = Job.objects.filter(lab__in=labs_of(user), parent=None)
    job = jobs.filter(created_at__gte=vars(request)["audit_began"]).order_by("pk").first()
    return naming.subject_of(job) if job else None
