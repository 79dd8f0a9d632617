"""Watching a study, and deciding about one participant."""

from decimal import Decimal

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from frontend.downloads import attachment
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.spreadsheets import write_csv
from studies.models import Participant, Study
from studies.running import monitor, payment, quality

SHOWN = {
    "all": ("Everyone", Q()),
    "flagged": ("Flagged", ~Q(flags=[]) | Q(failed_checks__gt=0)),
    "excluded": ("Excluded", ~Q(exclusion="")),
}


class PaymentForm(forms.Form):
    withheld = forms.BooleanField(label="Leave them out of approval files", required=False)
    bonus = forms.DecimalField(
        min_value=Decimal(0),
        max_digits=8,
        decimal_places=2,
        help_text="In pounds or dollars, not pence or cents.",
    )


def watch(request: HttpRequest, pk: int) -> HttpResponse:
    study = found(request, Study, pk)
    if request.method == "POST":
        quality.compare_with_crowd(study)
        messages.success(request, "Every rater has been compared with the others.")
        return redirect(request.get_full_path())
    pools = list(study.pools.annotate(size=Count("participants")).order_by("pk"))
    asked = (pool for pool in pools if str(pool.pk) == request.GET.get("pool"))
    # People before simulated raters, unless no person has come yet.
    pool = next(asked, None) or min(pools, key=lambda p: (not p.size, p.simulated), default=None)
    context = {"study": study, "pools": pools, "pool": pool}
    if pool and pool.quotas.exists():
        shown = request.GET.get("show", "all")
        people = pool.participants.filter(SHOWN.get(shown, SHOWN["all"])[1])
        if sought := request.GET.get("find", "").replace("\0", "").strip():
            people = people.filter(Q(worker=sought) | Q(completion_code__iexact=sought))
        people = people.annotate(rated=Count("trials__rated_at"), total=Count("trials"))
        context |= {
            "funnel": monitor.funnel(pool),
            "coverage": monitor.coverage(pool),
            "timing": monitor.timing(pool),
            "page": Paginator(people.order_by("-pk"), 50).get_page(request.GET.get("page")),
            "filters": {key: label for key, (label, _) in SHOWN.items()},
        }
    return render(request, "console/studies/monitor.html", context)


def trail(request: HttpRequest, pk: int) -> HttpResponse:
    participant, by = found(request, Participant, pk), user_of(request).email
    initial = {"withheld": participant.withheld, "bonus": participant.bonus}
    form = PaymentForm(request.POST if "bonus" in request.POST else None, initial=initial)
    if "exclude" in request.POST:
        quality.exclude(participant, request.POST.get("reason", "").replace("\0", ""), by)
    elif "reinstate" in request.POST:
        quality.reinstate(participant, by)
    elif form.is_valid():
        with explaining(form):
            payment.set_payment(participant, **form.cleaned_data)
    if request.method == "POST" and not form.errors:
        return redirect(request.path)
    labels = [f"stimulus__segment__{name}" for name in ("action", "emotion", "recording__actor")]
    design, trials = participant.study.plan, participant.trials.select_related("item", *labels)
    context = {
        "study": participant.study,
        "tab": "study-monitor",
        "participant": participant,
        "form": form,
        "trials": [
            (
                trial,
                design.label_question.chosen(trial.answers)
                if design.label_question and trial.answers
                else [],
            )
            for trial in trials.order_by("position")
        ],
    }
    return render(request, "console/studies/participant.html", context)


def trial_file(request: HttpRequest, pk: int) -> HttpResponse:
    study, response = found(request, Study, pk), attachment("trials.csv")
    write_csv(response, *monitor.trial_table(study))
    return response


urls = [
    path("studies/<int:pk>/monitor/", watch, name="study-monitor"),
    path("studies/<int:pk>/trials.csv", trial_file, name="trial-file"),
    path("participants/<int:pk>/", trail, name="participant"),
]
