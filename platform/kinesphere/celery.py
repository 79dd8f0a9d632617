"""The Celery app: `celery -A kinesphere.celery worker` adds a worker on any machine."""

from celery import Celery
from django.conf import settings

from kinesphere import startup

startup.load()

from labs import jobs, working  # noqa: E402 - models load only once Django is set up

app = Celery("kinesphere", config_source={**settings.CELERY, "worker_hijack_root_logger": False})
app.task(name=jobs.TASK)(working.run_job)
