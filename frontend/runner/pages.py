"""What the real runner and an experimenter's preview both show."""

import json
from collections.abc import Collection
from datetime import date
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import formats, translation

from frontend.templating import markdown
from labs.errors import InputError
from studies.design import Design
from studies.design.model import Questions
from studies.languages import words
from studies.models import Pool, Role, Study
from studies.recruiters import recruiter_of
from studies.recruiters.base import Outcome
from studies.running.sitting import Showing


@lru_cache(maxsize=32)
def _fixed_parts(stored: str) -> dict[str, str]:
    """What is the same for all participants of a design, and takes most of a page's time."""
    design = Design.load(json.loads(stored))
    said = words(design.language)
    shared = {"words": said, "levels": [said[f"agree_{point}"] for point in range(1, 6)]}

    def asked(questions: Questions, unsure: str) -> str:
        context = {**shared, "questions": questions, "unsure": said[unsure]}
        return render_to_string("runner/questions.html", context)

    return {
        "consent": markdown(design.consent),
        "instructions": markdown(design.instructions),
        "debriefing": markdown(design.debriefing),
        "demographics": asked(design.demographics, "rather_not"),
        "questions": asked(design.questions, "dont_know"),
    }


def show(
    request: HttpRequest, study: Study, page: str, deadline: date | None = None, **context: Any
) -> HttpResponse:
    design = study.plan
    with translation.override(design.language.replace("en", "en-gb")):
        blanks = {"{age}": str(design.minimum_age), "{minutes}": str(design.reservation_minutes)}
        blanks["{date}"] = formats.date_format(deadline) if deadline else ""
    said = words(design.language)
    for blank, value in blanks.items():
        said = {key: text.replace(blank, value) for key, text in said.items()}
    fixed = _fixed_parts(json.dumps(study.design))
    shared = {"study": study, "design": design, "words": said, "fixed": fixed}
    if "message" in context:
        context["message"] = said[context["message"]]
    return render(request, f"runner/{page}.html", {**shared, **context})


def way_out(pool: Pool, outcome: Outcome, worker: str = "") -> dict[str, Any]:
    recruiter = recruiter_of(pool)
    url = recruiter.exit_url(outcome, worker)
    name = url.split("/")[2] if url and pool.recruiter == "link" else recruiter.NAME
    label = words(pool.study.plan.language)["return_to"].format(recruiter=name)
    return {"exit_url": url, "exit_label": label}


def state_of(design: Design, trials: Collection[Showing]) -> dict[str, Any]:
    """The trial to rate now, and the one after it, whose video is fetched meanwhile.

    Gold, catch and repeated clips look like any other.
    """
    left = [trial for trial in trials if not trial.rated]
    coming = [
        {
            "answer": f"trials/{trial.position}",
            "video": f"trials/{trial.position}/video",
            "context": design.context_line(trial.condition, trial.action or ""),
            "practice": trial.role == Role.PRACTICE,
            "instructed": trial.instructed,
        }
        for trial in left[:2]
    ]
    return {"total": len(trials), "rated": len(trials) - len(left), "trials": coming}


def answers_in(request: HttpRequest) -> dict[str, object]:
    try:
        raw = json.loads(request.body)
    except (ValueError, RecursionError):
        raw = None
    if not isinstance(raw, dict):
        raise InputError("The answers must be one JSON object.")
    return raw
