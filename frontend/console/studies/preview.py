"""The study as a participant meets it. A seed in the address stands in for all stored state."""

from random import Random, randrange

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from frontend.delivery import send_blind
from frontend.lookup import found
from frontend.runner.entry import LEAVING
from frontend.runner.pages import answers_in, show, state_of
from labs.errors import InputError
from studies import taking
from studies.design.model import cleaned
from studies.models import Role, Stimulus, Study, Trial
from studies.running.sitting import Showing
from studies.sampling.allocation import Candidate, allocate


def _trials(study: Study, seed: int) -> list[Trial]:
    random, items = Random(seed), study.items.filter(role=Role.RATING).order_by("pk")
    rows = list(items.values_list("pk", "group", "stimulus__segment", "condition"))
    if not rows or study.items.filter(stimulus__duration=None).exists():
        raise InputError("The preview is ready once the stimuli are rendered.")
    group = random.choice(rows)[1]
    candidates = [
        Candidate(pk, (), clip=clip, condition=tuple(sorted(condition.items())))
        for pk, own, clip, condition in rows
        if own == group
    ]
    drawn = random.sample(candidates, min(len(candidates), 25 * study.plan.clips_per_rater))
    return taking.session_for(study, allocate(drawn, study.plan.clips_per_rater, random), random)


def _state(study: Study, seed: int, rated: int) -> dict[str, object]:
    trials = _trials(study, seed)
    shown = Stimulus.objects.filter(pk__in=[trial.stimulus_id for trial in trials])
    actions = dict(shown.values_list("pk", "segment__action__name"))
    showings = [
        Showing(
            t.position, t.role, t.instructed, t.item.condition, actions[t.stimulus_id], n < rated
        )
        for n, t in enumerate(trials)
    ]
    return {**state_of(study.plan, showings), "end": "end/"}


def consent(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    if request.method != "POST":
        return show(request, study, "consent", taking.withdrawal_date(study), preview=True)
    for outcome in LEAVING:
        if outcome in request.POST:
            return show(request, study, "message", message=outcome, preview=True)
    seed = randrange(10**6)
    _trials(study, seed)
    return redirect(f"{request.path}{seed}/")


def session(request: HttpRequest, pk: int, seed: int) -> HttpResponse:
    study = found(request, Study, pk)
    return show(request, study, "session", state=_state(study, seed, 0), asking=True, preview=True)


@csrf_exempt
@require_POST
def answer(request: HttpRequest, pk: int, seed: int, position: int = 0) -> JsonResponse:
    study = found(request, Study, pk)
    cleaned(study.plan.questions if position else study.plan.demographics, answers_in(request))
    return JsonResponse(_state(study, seed, position))


def video(request: HttpRequest, pk: int, seed: int, position: int) -> HttpResponseBase:
    trials = _trials(found(request, Study, pk), seed)
    if not 0 < position <= len(trials):
        raise Http404
    return send_blind(request, trials[position - 1].stimulus.file_name)


def end(request: HttpRequest, pk: int, seed: int) -> HttpResponse:
    return show(request, found(request, Study, pk), "done", code="PREVIEW", preview=True)


_SESSION = "studies/<int:pk>/preview/<int:seed>/"
urls = [
    path("studies/<int:pk>/preview/", consent, name="study-preview"),
    path(_SESSION, session),
    path(f"{_SESSION}about", answer),
    path(f"{_SESSION}trials/<int:position>", answer),
    path(f"{_SESSION}trials/<int:position>/video", video),
    path(f"{_SESSION}end/", end),
]
