"""The Celery app. `kinesphere serve --only render` and `--only analysis` run its workers."""

from celery import Celery, signals
from django.conf import settings

from kinesphere import startup

startup.load()

from labs import waking, working  # noqa: E402 - models load only once Django is set up


def run_queue(queue: str) -> None:
    working.run_all([queue])


app = Celery("kinesphere", config_source=settings.CELERY)
app.task(name=waking.TASK)(run_queue)
# With a receiver here, Celery leaves our logging as it is.
signals.setup_logging.connect(lambda **_: None, weak=False)
