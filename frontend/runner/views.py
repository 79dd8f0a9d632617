"""Consent, the rating page and its three endpoints. The token in the address is the only key."""

import json
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from frontend.delivery import send_blind
from labs.errors import InputError
from studies import taking
from studies.design import Design
from studies.models import Participant, Pool, Study, Trial, new_secret

COOKIE = "kinesphere_participant"
COOKIE_SECONDS = 30 * 24 * 3600


def _context(pool: Pool) -> dict[str, Any]:
    return {"study": pool.study, "design": Design.load(pool.study.design)}


@login_not_required
@never_cache
def enter(request: HttpRequest, code: str) -> HttpResponse:
    pool = get_object_or_404(Pool.objects.select_related("study__corpus"), code=code)
    # The token is handed out before consent, so that a double click or a second tab makes no twin.
    token = request.get_signed_cookie(COOKIE, default=None, salt=code) or new_secret()
    context = _context(pool)
    if pool.participants.filter(token=token).exists():
        return redirect("session", token)
    if request.method == "POST" and request.POST.get("consent"):
        try:
            response: HttpResponse = redirect("session", taking.enrol(pool, token).token)
        except taking.NoPlace as reason:
            response = render(request, "runner/closed.html", {**context, "reason": reason})
    elif pool.study.state == Study.State.RUNNING:
        response = render(request, "runner/consent.html", context)
    else:
        response = render(request, "runner/closed.html", context)
    flags = {"httponly": True, "samesite": "Lax", "secure": request.is_secure()}
    response.set_signed_cookie(
        COOKIE, token, code, max_age=COOKIE_SECONDS, path=request.path, **flags
    )
    return response


def _participant(token: str) -> Participant:
    return get_object_or_404(Participant.objects.select_related("pool__study__corpus"), token=token)


def _state(participant: Participant) -> dict[str, Any]:
    """The trial to rate now, and the one after it, whose video is fetched meanwhile."""
    remaining, total = taking.remaining(participant), taking.showable(participant).count()
    name_action = participant.pool.study.design["name_action"]

    def shown(trial: Trial) -> dict[str, str]:
        action = trial.stimulus.segment.action if name_action else None
        address = f"trials/{trial.position}"
        return {"answer": address, "video": f"{address}/video", "action": str(action or "")}

    return {
        "total": total,
        "rated": total - len(remaining),
        "trials": [shown(trial) for trial in remaining[:2]],
        "code": participant.completion_code,
    }


@login_not_required
@never_cache
@require_safe
def session(request: HttpRequest, token: str) -> HttpResponse:
    participant = _participant(token)
    context = {**_context(participant.pool), "state": _state(participant)}
    page = "done" if participant.finished_at else "session"
    return render(request, f"runner/{page}.html", context)


@login_not_required
@never_cache
@require_safe
def state(request: HttpRequest, token: str) -> JsonResponse:
    return JsonResponse(_state(_participant(token)))


@login_not_required
@csrf_exempt
@require_POST
def answer(request: HttpRequest, token: str, position: int) -> JsonResponse:
    participant = _participant(token)
    trial = get_object_or_404(participant.trials, position=position)
    try:
        raw = json.loads(request.body)
    except (ValueError, RecursionError):
        raw = None
    if not isinstance(raw, dict):
        raise InputError("The answers must be one JSON object.")
    taking.rate(participant, trial, raw)
    return JsonResponse(_state(participant))


@login_not_required
@require_safe
def video(request: HttpRequest, token: str, position: int) -> HttpResponseBase:
    trials = taking.showable(_participant(token)).select_related("stimulus__corpus")
    return send_blind(request, get_object_or_404(trials, position=position).stimulus.file_name)
