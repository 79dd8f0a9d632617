"""A GET of every address in the URL conf."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from django.urls import URLPattern, URLResolver, get_resolver

from analysis import imported
from benchmarks.interfaces.timing import API, Site
from frontend.audit.naming import _models, words_of
from labs.models import Job
from studies import taking
from studies.models import Pool, new_secret

ASKED_AGAIN_UNDER = 5  # seconds
# Other views of an address, which cost something else than the plain one.
VARIANTS = {
    "corpora/<int:pk>/clips/": ["?page=800"],
    "corpora/<int:pk>/features/": ["?find=joy+throw", "?set=extended"],
    "runs/<int:pk>/file": ["?name=confusion.svg", "?name=tables.xlsx", "?name=report.zip"],
    "runs/<int:pk>/clips/": ["?figure=confusion&row=0&column=0"],
}


def _routes(patterns: Sequence[URLPattern | URLResolver], above: str = "") -> Iterator[str]:
    for each in patterns:
        route = above + str(each.pattern)
        yield from _routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def _first(plural: str) -> int | None:
    """The first of a kind is the large one."""
    if plural == "rating-sheets":
        return Job.objects.filter(kind=imported.KIND).values_list("pk", flat=True).first()
    model = _models().get(plural)
    first = model._base_manager.order_by("pk").only("pk").first() if model else None
    return first.pk if first else None


def _address(route: str, values: dict[str, object]) -> str | None:
    if "<int:pk>" in route:
        values = {**values, "pk": _first(words_of(route)[0])}
    values = {**values, "name": "labels.csv" if "releases/" in route else "report.json"}
    if any(values.get(name) is None for name in re.findall(r"<\w+:(\w+)>", route)):
        return None
    return "/" + re.sub(r"<\w+:(\w+)>", lambda found: str(values[found[1]]), route)


def read_all(site: Site) -> list[str]:
    """Gives the addresses that had nothing to show."""
    pool, missed = Pool.objects.filter(simulated=False).latest("pk"), []
    rater = taking.enrol(pool, new_secret())
    values = {"code": pool.code, "token": rater.token, "position": 1, "seed": 1}
    for route in _routes(get_resolver().url_patterns):
        if (address := _address(route, values)) is None:
            missed.append(route)
            continue
        for query in ("", *VARIANTS.get(route, ())):
            name = "/" + re.sub(r"<\w+:(\w+)>", lambda found: found[1].upper(), route) + query
            with site.timed("page", name) as timing:
                response, _ = site.send("GET", address + query)
            if response.status >= 400:
                site.timings.pop()
                missed += [f"{route} ({response.status})"] * (response.status != 405)
                continue
            kind = response.getheader("Content-Type", "")
            if response.getheader("Content-Disposition") or not re.search("html|json", kind):
                timing.kind = "download"
            elif address.startswith(API):
                timing.kind = "rest"
            if timing.seconds < ASKED_AGAIN_UNDER:
                site.again(timing, partial(site.send, "GET", address + query))
    return missed
