"""Real workers and commands, stopped half-way."""

import json
import signal
import subprocess
import sys

import pytest

from tests.kinesphere.deployment import until

pytestmark = pytest.mark.services

# Every process of the installation loads this, and so knows a job that never ends.
SITE = """
import pathlib, time
from kinesphere import kinds

def endless(work, **_):
    pathlib.Path(__file__).with_name("started").touch()
    for step in range(60_000):
        work.progress(step, 60_000)
        time.sleep(0.01)

def quick(work, **_):
    pathlib.Path(__file__).with_name(work.job.title).touch()

kinds.HANDLERS["import-part"] = kinds.HANDLERS["forest"] = "sitecustomize.endless"
kinds.HANDLERS["render-part"] = kinds.HANDLERS["perception"] = "sitecustomize.quick"
"""


@pytest.fixture
def started(installation, tmp_path):
    """Waits until the endless job runs, or until a quick one of that title has."""
    site = tmp_path / "site"
    site.mkdir()
    (site / "sitecustomize.py").write_text(SITE)
    installation.options["env"]["PYTHONPATH"] = str(site)

    return lambda name="started": until((site / name).exists)


def evaluate(installation, expression):
    code = (
        "from kinesphere import startup; startup.load();"
        f"from labs import jobs; from labs.models import Job, Lab; print({expression})"
    )
    return subprocess.check_output([sys.executable, "-P", "-c", code], **installation.options)


def test_an_interrupted_import_does_not_go_on_by_itself(installation, takes, started):
    with installation.start("import", takes, "--corpus", "Takes", "--json") as command:
        try:
            started()
        finally:
            command.send_signal(signal.SIGINT)
        assert json.load(command.stdout) == {"error": "stopped before it was done"}
    assert command.returncode == 130
    assert evaluate(installation, "{job.state for job in Job.objects.all()}") == "{'cancelled'}\n"


def test_a_server_that_stops_hands_its_jobs_back(installation, started):
    with installation.start("serve", "--port", "0", "--json") as server:
        try:
            server.stdout.readline()
            evaluate(installation, "jobs.enqueue(Lab.objects.get(), 'import-part', 'A job')")
            started()
        finally:
            server.terminate()
    state = evaluate(installation, "Job.objects.values_list('state', 'attempts').get()")
    assert state == "('queued', 0)\n"


def test_endless_jobs_of_one_queue_do_not_hold_up_the_other(installation, started):
    def queue(endless, quick):
        jobs = [*(f"'{endless}', 'A job', n={n}" for n in range(4)), f"'{quick}', '{quick}'"]
        calls = ", ".join(f"jobs.enqueue(Lab.objects.get(), {job})" for job in jobs)
        evaluate(installation, f"Job.objects.all().delete(), {calls}")
        started(quick)

    def health_once_settled():
        health = json.loads(installation.run("check", "--json").stdout)
        return health["checks"]["render"]["detail"] == "2 running, 2 queued" and health

    with installation.start("serve", "--port", "0", "--workers", "2", "--json") as server:
        try:
            server.stdout.readline()
            queue("forest", "render-part")
            queue("import-part", "perception")
            # The worker that both queues share has yet to notice that its forest is gone.
            health = until(health_once_settled)
        finally:
            server.terminate()
    assert health["ok"], health
