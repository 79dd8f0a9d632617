"""The rating page, its endpoints, and withdrawal. The token in the address is the only key."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from analysis import erasing
from frontend.delivery import send_blind
from frontend.runner.pages import answers_in, show, state_of, way_out
from frontend.runner.waiting import waits_out_outages
from studies import taking
from studies.models import Participant
from studies.running.sitting import Sitting, participant_with, sitting_of, video_of


def _participant(token: str) -> Participant:
    if (participant := participant_with(token)) is None:
        raise Http404
    return participant


def _sitting(token: str) -> Sitting:
    return sitting_of(token) or Sitting(_participant(token), {}, {})


def _state(token: str, sitting: Sitting, whole: Participant | None = None) -> dict[str, Any]:
    state = state_of(sitting.participant.plan, sitting.trials.values())
    if not state["trials"]:
        taking.finish(whole or _participant(token))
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
@waits_out_outages
def page(request: HttpRequest, token: str) -> HttpResponse:
    participant = _participant(token)
    state = _state(token, _sitting(token), participant)
    if not state["trials"]:
        return end_page(request, participant, own=True)
    asking = participant.demographics is None
    return show(request, participant.pool.study, "session", state=state, asking=asking, token=token)


@login_not_required
@never_cache
@require_safe
def state(request: HttpRequest, token: str) -> JsonResponse:
    return JsonResponse(_state(token, _sitting(token)))


@login_not_required
@csrf_exempt
@require_POST
def about(request: HttpRequest, token: str) -> JsonResponse:
    sitting = _sitting(token)
    taking.describe(sitting.participant, answers_in(request))
    return JsonResponse(_state(token, sitting))


@login_not_required
@csrf_exempt
@require_POST
def answer(request: HttpRequest, token: str, position: int) -> JsonResponse:
    sitting = _sitting(token)
    if (trial := sitting.trial(position)) is None:
        raise Http404
    taking.rate(sitting.participant, trial, answers_in(request))
    if position in sitting.trials:
        sitting.trials[position] = sitting.trials[position]._replace(rated=True)
    return JsonResponse(_state(token, sitting))


@login_not_required
@require_safe
def video(request: HttpRequest, token: str, position: int) -> HttpResponseBase:
    if (name := video_of(token, position)) is None:
        raise Http404
    return send_blind(request, name)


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
