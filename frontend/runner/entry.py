"""From a pool's link to consent. Nothing is stored about someone until they have agreed."""

import json
from dataclasses import dataclass
from typing import get_args

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from frontend.network import network_of
from frontend.runner.pages import show, way_out
from frontend.runner.session import end_page
from frontend.runner.waiting import waits_out_outages
from frontend.templating import public_url
from studies import taking
from studies.models import Participant, Pool, new_secret
from studies.recruiters import recruiter_of
from studies.recruiters.base import Arrival, Outcome, Refused
from studies.running.monitor import tally
from studies.running.sitting import pool_at

COOKIE = "kinesphere_participant"
COOKIE_SECONDS = 90 * 24 * 3600
LEAVING = [each for each in get_args(Outcome) if each not in ("completed", "failed_checks")]


@dataclass(frozen=True)
class Visitor:
    """Kept in a signed cookie from before consent, so that a double click makes no twin."""

    token: str
    arrival: Arrival


def _remembered(request: HttpRequest, pool: Pool) -> Visitor | None:
    cookie = request.get_signed_cookie(COOKIE, default=None, salt=pool.code)
    if cookie is None:
        return None
    token, *ids = json.loads(cookie)
    return Visitor(token, Arrival(*ids))


@login_not_required
@never_cache
@csrf_exempt
@waits_out_outages
def enter(request: HttpRequest, code: str) -> HttpResponse:
    if (pool := pool_at(code)) is None:
        raise Http404
    visitor = _remembered(request, pool)
    if request.method == "POST" and visitor is None:
        # Cookies are blocked, or the form is another site's: ours is not sent with those.
        if "next_person" in request.POST:
            return redirect(request.path)
        return show(request, pool.study, "message", message="bad_link")
    if "next_person" in request.POST:
        visitor = None
    try:
        if request.GET or visitor is None:
            address = public_url(request, "enter", code)
            arrival = recruiter_of(pool).identify(pool, request.GET.dict(), address)
            if visitor is None or visitor.arrival != arrival:
                visitor = Visitor(new_secret(), arrival)
                tally(pool, "arrived")
        # A signed link expires, and ids have no place in a browser's history.
        clean = request.GET or "next_person" in request.POST
        response = redirect(request.path) if clean else _respond(request, pool, visitor)
    except Refused as refusal:
        response = show(request, pool.study, "message", message=str(refusal))
    if visitor:
        value = json.dumps([visitor.token, visitor.arrival.worker, visitor.arrival.submission])
        flags = {"httponly": True, "samesite": "Lax", "secure": request.is_secure()}
        response.set_signed_cookie(
            COOKIE, value, code, max_age=COOKIE_SECONDS, path=request.path, **flags
        )
    return response


def _respond(request: HttpRequest, pool: Pool, visitor: Visitor) -> HttpResponse:
    if participant := taking.known(pool, visitor.token, visitor.arrival):
        return _resume(request, participant, visitor)
    taking.require_open(pool)
    for outcome in LEAVING:
        if outcome in request.POST:
            tally(pool, outcome)
            code = recruiter_of(pool).code(outcome)
            leaving = way_out(pool, outcome)
            return show(request, pool.study, "message", message=outcome, code=code, **leaving)
    try:
        if not (request.POST.get("consent") and request.POST.get("adult")):
            taking.require_room(pool)
            return show(request, pool.study, "consent", taking.withdrawal_date(pool.study))
        recruiter_of(pool).admit(pool, network_of(request))
        return redirect("session", taking.enrol(pool, visitor.token, visitor.arrival).token)
    except Refused:
        tally(pool, "turned_away")
        raise


def _resume(request: HttpRequest, participant: Participant, visitor: Visitor) -> HttpResponse:
    if participant.token == visitor.token or not recruiter_of(participant.pool).GUESSABLE:
        return redirect("session", participant.token)
    if participant.finished_at:
        # They may still need their credit, but only their own address lets anyone erase answers.
        return end_page(request, participant, own=False)
    taking.take_over(participant, visitor.token)
    return redirect("session", visitor.token)
