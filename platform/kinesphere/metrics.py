"""What /metrics says, in Prometheus's text format, and to whom."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hmac import compare_digest
from ipaddress import ip_address
from itertools import accumulate
from pathlib import Path
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.db import Error
from django.db.models import Min
from django.utils import timezone
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from kinesphere import timing
from labs import presence, queues
from labs.models import Job
from labs.models.jobs import JobTally

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def requests_folder() -> Path:
    return Path(settings.RUN_FOLDER, "requests")


def may_read(environ: WSGIEnvironment) -> bool:
    if settings.METRICS_TOKEN:
        given = environ.get("HTTP_AUTHORIZATION", "").encode(errors="replace")
        return compare_digest(given, f"Bearer {settings.METRICS_TOKEN}".encode())
    # Behind a proxy on this machine, everybody comes from loopback.
    proxied = settings.PUBLIC_URL or "HTTP_X_FORWARDED_FOR" in environ
    return not proxied and ip_address(environ["REMOTE_ADDR"]).is_loopback


def _histogram(
    name: str, text: str, labels: list[str], bounds: Sequence[float], counts: timing.Counts
) -> Metric:
    family = HistogramMetricFamily(f"kinesphere_{name}_seconds", text, labels=labels)
    edges = [*(str(float(bound)) for bound in bounds), "+Inf"]
    for key, row in sorted(counts.items()):
        family.add_metric(key, list(zip(edges, accumulate(row[:-1]), strict=True)), row[-1])
    return family


def _gauge(name: str, text: str, label: str, values: dict[str, float]) -> Metric:
    family = GaugeMetricFamily(f"kinesphere_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _of_jobs() -> Iterator[Metric]:
    depth, running, wait = dict[str, float](), dict[str, float](), dict[str, float]()
    for queue in queues.QUEUES:
        queued = queues.jobs_in([queue]).filter(state=Job.State.QUEUED)
        oldest = queued.aggregate(at=Min("created_at"))["at"]
        depth[queue] = queued.count()
        running[queue] = queues.jobs_in([queue]).filter(state=Job.State.RUNNING).count()
        wait[queue] = (timezone.now() - oldest).total_seconds() if oldest else 0
    yield _gauge("queue_depth", "Jobs that wait for a worker.", "queue", depth)
    yield _gauge("queue_running", "Jobs that a worker has.", "queue", running)
    yield _gauge("queue_oldest_wait_seconds", "The oldest waiting job's age.", "queue", wait)
    alive = {duty: float(presence.is_held(duty)) for duty in (*queues.QUEUES, "sweep")}
    yield _gauge("service_up", "Whether a service runs on any machine.", "service", alive)
    counts: timing.Counts = defaultdict(lambda: [0.0] * (len(JobTally.BOUNDS) + 2))
    for tally in JobTally.objects.all():
        counts[tally.kind, tally.outcome][tally.bound] += tally.count
        counts[tally.kind, tally.outcome][-1] += tally.seconds
    yield _histogram("job", "Attempts at jobs.", ["kind", "outcome"], JobTally.BOUNDS, counts)


class _Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        counted = timing.totals(requests_folder())
        counts = {(route, f"{digit}xx"): row for (route, digit), row in counted.items()}
        yield _histogram("request", "Requests.", ["route", "status"], timing.BOUNDS, counts)
        free = shutil.disk_usage(settings.HOME).free
        yield GaugeMetricFamily("kinesphere_disk_free_bytes", "Of KINESPHERE_HOME.", free)
        try:
            of_jobs = list(_of_jobs())
        except Error:
            of_jobs = []
        yield GaugeMetricFamily("kinesphere_database_up", "Whether it answers.", bool(of_jobs))
        yield from of_jobs


def text() -> bytes:
    return generate_latest(_Everything())
