"""Real workers and commands, stopped half-way."""

import json
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.services

# Every process of the installation loads this, and so knows a job that never ends.
SITE = """
import pathlib, time
from kinesphere import kinds

def endless(work, **_):
    pathlib.Path(__file__).with_name("started").touch()
    for step in range(6000):
        work.progress(step, 6000)
        time.sleep(0.01)

kinds.HANDLERS["import-part"] = "sitecustomize.endless"
"""


@pytest.fixture
def started(installation, tmp_path):
    """Waits until the endless job runs."""
    site = tmp_path / "site"
    site.mkdir()
    (site / "sitecustomize.py").write_text(SITE)
    installation.options["env"]["PYTHONPATH"] = str(site)

    def wait():
        deadline = time.monotonic() + 120
        while not (site / "started").exists():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait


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
