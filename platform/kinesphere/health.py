"""What `kinesphere check` asks. Each answers in a few words, or raises with the cause."""

import http.client
import shutil
import uuid
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core import checks
from django.core.mail import get_connection
from django.db import Error, connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from kinesphere import startup
from kinesphere.supervisor import LOOPBACK, SWEEP, WEB, on_this_machine
from labs import files, presence, queues
from labs.errors import InputError
from labs.models import Job

TIMEOUT_SECONDS = 5
# No job waits this long for an idle worker, or for the sweep to take it from a dead one.
STALLED = timedelta(minutes=2)
LOW_DISK_BYTES = 2**30


def database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return f"{connection.display_name} answers"


def migrations() -> str:
    if count := startup.unapplied_migrations():
        raise InputError(f"{count} not applied: `kinesphere serve` applies them")
    return "all applied"


def redis() -> str:
    if not settings.REDIS_URL:
        return "not used"
    from kombu import Connection
    from kombu.exceptions import OperationalError
    from redis import RedisError

    options = settings.CELERY["broker_transport_options"]
    try:
        with Connection(settings.REDIS_URL, transport_options=options) as broker:
            broker.default_channel.client.ping()
    except (OperationalError, RedisError):
        raise InputError("it does not answer, or refuses the password") from None
    return "answers"


def _running(duty: str, here: bool = False) -> str:
    if not presence.is_held(on_this_machine(duty) if here else duty):
        raise InputError(f"not running: start `kinesphere serve --only {duty}`")
    return "running"


def answering(port: int) -> str:
    server = http.client.HTTPConnection(LOOPBACK, port, timeout=TIMEOUT_SECONDS)
    try:
        server.request("GET", "/healthz")
        status = server.getresponse().status
    except (OSError, OverflowError, http.client.HTTPException):
        raise InputError(f"no answer on port {port}") from None
    finally:
        server.close()
    if status != 200:
        raise InputError(f"/healthz answers {status}")
    return f"answers on port {port}"


def workers(queue: str) -> str:
    _running(queue)
    jobs, long_ago = queues.jobs_in([queue]), timezone.now() - STALLED
    queued = jobs.filter(state=Job.State.QUEUED)
    busy = jobs.filter(state=Job.State.RUNNING).count()
    moving = busy or jobs.filter(ended_at__gt=long_ago).exists()
    if not moving and queued.filter(due_at__lt=long_ago).exists():
        raise InputError("its workers take no jobs")
    if put_off := queued.exclude(error="").first():
        raise InputError(put_off.error)
    return f"{busy} running, {queued.count():,} queued"


def storage() -> str:
    name = f"check-{uuid.uuid4().hex}"
    try:
        with files.saving() as draft_of:
            draft_of(name).write_text(name)
        with files.store().open(name)[1] as stored:
            if stored.read() != name.encode():
                raise InputError("a file came back changed")
    finally:
        files.remove(name)
    return f"{'the bucket' if settings.BUCKET else 'the folder'} was written and read back"


def mail() -> str:
    if not settings.SENDS_MAIL:
        return "not used"
    with get_connection():
        return "its server answers, and takes the password if there is one"


def disk() -> str:
    usage = shutil.disk_usage(settings.HOME)
    text = f"{filesizeformat(usage.free)} free of {filesizeformat(usage.total)}".replace(
        "\xa0", " "
    )
    if usage.free < min(LOW_DISK_BYTES, usage.total // 10):
        raise InputError(f"only {text}")
    return text


def django() -> str:
    public = bool(settings.PUBLIC_URL)
    found = checks.run_checks(include_deployment_checks=public)
    if serious := [c for c in found if c.is_serious(checks.WARNING) and not c.is_silenced()]:
        advice = "" if settings.SESSION_COOKIE_SECURE else "; KINESPHERE_URL should be https"
        raise InputError(", ".join(sorted({str(c.id) for c in serious})) + advice * public)
    return "deployment checks pass" if public else "checks pass; without KINESPHERE_URL it is local"


def questions(only: str | None, port: int) -> dict[str, Callable[[], str]]:
    """About the whole deployment, or about one service on this machine."""
    if only == WEB:
        return {WEB: partial(answering, port)}
    if only:
        own = partial(_running, only, here=True)
        return {"database": database, "redis": redis, only: own}
    return {
        "database": database,
        "migrations": migrations,
        "redis": redis,
        WEB: partial(_running, WEB),
        **{queue: partial(workers, queue) for queue in queues.QUEUES},
        SWEEP: partial(_running, SWEEP),
        "storage": storage,
        "disk": disk,
        "mail": mail,
        "django": django,
    }


def ask(question: Callable[[], str]) -> tuple[bool, str]:
    try:
        return True, question()
    except Error as error:
        return False, "the database cannot be used: " + str(error).partition("\n")[0]
    except (InputError, OSError) as error:
        return False, str(error)
