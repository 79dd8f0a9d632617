"""The rating page, its endpoints, and withdrawal. The token in the address is the only key."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from analysis import erasing
from corpus.models import Consent
from frontend.delivery import send_blind
from frontend.runner.pages import Showing, answers_in, show, state_of, way_out
from studies import taking
from studies.models import Participant, Trial
from studies.running.places import SHOWN_WITH


def _participant(token: str) -> Participant:
    return get_object_or_404(Participant.objects.select_related("pool__study"), token=token)


def _state(participant: Participant) -> dict[str, Any]:
    shown = ("position", "role", "instructed", "item__condition", "stimulus__segment__action__name")
    rows = taking.showable(participant).values_list(*shown, "rated_at")
    state = state_of(participant.pool.study, [Showing(*row) for row in rows])
    if not state["trials"]:
        taking.finish(participant)
    return {**state, "end": "./"}


def end_page(request: HttpRequest, participant: Participant, own: bool) -> HttpResponse:
    pool = participant.pool
    context: dict[str, Any] = {"code": participant.completion_code, "pool": pool}
    if participant.completion_code:
        context |= way_out(pool, taking.outcome_of(participant), participant.worker)
    if participant.state == Participant.State.WITHDRAWN:
        return show(request, pool.study, "message", message="withdrawn", **context)
    token = participant.token if own and taking.may_withdraw(participant) else None
    return show(request, pool.study, "done", participant.withdraw_by, token=token, **context)


@login_not_required
@never_cache
@require_safe
def page(request: HttpRequest, token: str) -> HttpResponse:
    participant = _participant(token)
    state = _state(participant)
    if not state["trials"]:
        return end_page(request, participant, own=True)
    asking = participant.demographics is None
    return show(request, participant.pool.study, "session", state=state, asking=asking, token=token)


@login_not_required
@never_cache
@require_safe
def state(request: HttpRequest, token: str) -> JsonResponse:
    return JsonResponse(_state(_participant(token)))


@login_not_required
@csrf_exempt
@require_POST
def about(request: HttpRequest, token: str) -> JsonResponse:
    participant = _participant(token)
    taking.describe(participant, answers_in(request))
    return JsonResponse(_state(participant))


@login_not_required
@csrf_exempt
@require_POST
def answer(request: HttpRequest, token: str, position: int) -> JsonResponse:
    participant = _participant(token)
    trial = get_object_or_404(participant.trials, position=position)
    taking.rate(participant, trial, answers_in(request))
    return JsonResponse(_state(participant))


@login_not_required
@require_safe
def video(request: HttpRequest, token: str, position: int) -> HttpResponseBase:
    shown = Trial.objects.filter(participant__token=token, **{SHOWN_WITH: Consent.RATING})
    named = shown.select_related("stimulus__corpus").only("stimulus__key", "stimulus__corpus__lab")
    return send_blind(request, get_object_or_404(named, position=position).stimulus.file_name)


@login_not_required
@never_cache
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    participant = _participant(token)
    study, deadline = participant.pool.study, participant.withdraw_by
    if participant.state != Participant.State.WITHDRAWN:
        if not taking.may_withdraw(participant):
            return show(request, study, "message", deadline, message="too_late")
        if request.method != "POST":
            return show(request, study, "withdraw", deadline)
        erasing.withdraw(participant)
    return redirect("session", token)
