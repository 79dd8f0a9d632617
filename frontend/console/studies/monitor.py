"""Watching a study, and deciding about one participant."""

from decimal import Decimal
from io import BytesIO
from itertools import chain
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.safestring import SafeString

from frontend.downloads import attachment, table_file
from frontend.forms import explaining
from frontend.lookup import found, user_of
from labs.errors import InputError
from studies.models import Participant, Pool, Study
from studies.ratings import answered
from studies.running import monitor, payment, quality
from studies.trial_table import trial_table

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


def _people(request: HttpRequest, pool: Pool) -> Page[Any]:
    people = pool.participants.filter(SHOWN.get(request.GET.get("show", ""), SHOWN["all"])[1])
    if sought := request.GET.get("find", "").replace("\0", "").strip():
        people = people.filter(Q(worker=sought) | Q(completion_code__iexact=sought))
    ids = people.order_by("-pk").values_list("pk", flat=True)
    page: Page[Any] = Paginator(ids, 50).get_page(request.GET.get("page"))
    # Trials are counted for this page's people alone.
    listed = Participant.objects.filter(pk__in=list(page)).order_by("-pk")
    page.object_list = list(listed.annotate(rated=Count("trials__rated_at"), total=Count("trials")))
    return page


def _heat(cells: list[monitor.Cell]) -> SafeString:
    """They hold only numbers. A template would take most of the page's time over thousands."""
    shape = '<td class="level-{0.level}" title="{0.valid} of {0.wanted}">{0.valid}</td>'
    return SafeString("".join(shape.format(cell) if cell.wanted else "<td></td>" for cell in cells))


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
        coverage = monitor.coverage(pool)
        context |= {
            "funnel": monitor.funnel(pool),
            "coverage": coverage,
            "heat": [(actor, action, _heat(cells)) for actor, action, cells in coverage.rows],
            "timing": monitor.timing(pool),
            "page": _people(request, pool),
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
        "refilled": quality.refilled(participant) if participant.exclusion else 0,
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


def trial_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    study = found(request, Study, pk)
    return table_file(request, "trials.csv", trial_table(study, answered(study)))


def trial_workbook(request: HttpRequest, pk: int) -> HttpResponse:
    """Excel misreads the accents of a strict CSV file, and takes some answers for dates."""
    study = found(request, Study, pk)
    table = trial_table(study, answered(study))
    from xlsxwriter import Workbook

    options = {
        "constant_memory": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with Workbook(data := BytesIO(), options) as book:
        sheet = book.add_worksheet("trials")
        # Text stays text, even where it looks like a formula or an address.
        sheet.add_write_handler(str, type(sheet).write_string)
        for number, row in enumerate(chain([table.schema.names], table.rows())):
            if number >= sheet.xls_rowmax:
                raise InputError("These trials are too many for a workbook. Take the CSV file.")
            sheet.write_row(number, 0, row)
    response = attachment("trials.xlsx")
    response.write(data.getvalue())
    return response


urls = [
    path("studies/<int:pk>/monitor/", watch, name="study-monitor"),
    path("studies/<int:pk>/trials.csv", trial_file, name="trial-file"),
    path("studies/<int:pk>/trials.xlsx", trial_workbook, name="trial-workbook"),
    path("participants/<int:pk>/", trail, name="participant"),
]
