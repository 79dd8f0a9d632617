"""Waking idle workers. A call names only a queue, so a lost or doubled one does no harm."""

import logging
import os
import select
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

TASK = "kinesphere.run_queue"
# A woken worker goes on until its queue is empty, so more calls than workers gain nothing.
MOST_CALLS = 32

log = logging.getLogger(__name__)


def _pipe(queue: str) -> Path:
    return Path(settings.RUN_FOLDER, f"{queue}.pipe")


def wake(queue: str, workers: int) -> None:
    """Returns at once, whatever state Redis is in."""
    workers = min(workers, MOST_CALLS)
    if settings.REDIS_URL:
        threading.Thread(target=_publish, args=(queue, workers)).start()
        return
    with suppress(OSError):  # nobody listens
        pipe = os.open(_pipe(queue), os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(pipe, bytes(workers))
        finally:
            os.close(pipe)


def _publish(queue: str, workers: int) -> None:
    from celery import Celery
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        with (
            Celery(config_source=settings.CELERY, set_as_current=False, fixups=[]) as app,
            app.connection_for_write() as broker,
        ):
            unheard = broker.default_channel.queue_declare(queue).message_count
            for _ in range(workers - unheard):
                app.send_task(TASK, [queue], queue=queue, connection=broker, retry=False)
    except (OperationalError, RedisError):
        log.warning("Redis cannot be reached; queued jobs wait for it", extra={"queue": queue})


class Bell:
    """What a local worker sleeps on."""

    def __init__(self, queues: Iterable[str]) -> None:
        self._pipes = []
        for pipe in map(_pipe, queues):
            with suppress(OSError):  # a file system without pipes leaves the timeout
                pipe.parent.mkdir(exist_ok=True)
                with suppress(FileExistsError):
                    os.mkfifo(pipe)
                # Open for writing too, or the pipe would read as ended after its first caller.
                self._pipes.append(os.open(pipe, os.O_RDWR | os.O_NONBLOCK))

    def wait(self, seconds: float) -> None:
        for pipe in select.select(self._pipes, [], [], seconds)[0]:
            with suppress(BlockingIOError):  # another worker has answered
                os.read(pipe, 1)
