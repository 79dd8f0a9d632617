import json
import logging
import subprocess
import sys

from labs.logs import Lines

NOISY = """
import logging, threading, warnings
from kinesphere import startup
from labs import logs
startup.load()
logs.take_over()
name = "Ada" + "Private"
warnings.warn(name)
logging.getLogger("celery.worker").error("Cannot connect to %s", name)
logging.getLogger("django.security.DisallowedHost").error(f"Invalid host {name}")
logging.getLogger("_granian.utils").error(f"Application raised an exception\\nKeyError: {name}")
thread = threading.Thread(target=int, args=[name])
thread.start()
thread.join()
with logs.about(job=7, kind="render"):
    logging.getLogger("studies").warning("stimulus %s is empty", 3)
raise KeyError(name)
"""


def test_every_source_logs_json_without_what_was_filled_in():
    said = subprocess.run([sys.executable, "-c", NOISY], capture_output=True, text=True).stderr
    entries = [json.loads(line) for line in said.splitlines()]
    assert "AdaPrivate" not in said
    assert [(each["message"], each.get("error")) for each in entries] == [
        ("Python gave a warning", "UserWarning"),
        ("Cannot connect to %s", None),
        ("(message withheld)", None),
        ("Application raised an exception", None),
        ("a fault was not handled", "ValueError"),
        ("stimulus 3 is empty", None),
        ("a fault was not handled", "KeyError"),
    ]
    assert (entries[5]["job"], entries[6]["trace"]) == (7, ["__main__:17 <module>"])


def test_a_failed_request_is_logged_by_its_route(cast, client, monkeypatch, caplog):
    monkeypatch.setattr("frontend.console.jobs.jobs_of", lambda request: {}[request.path])
    client.force_login(cast.owner)
    client.raise_request_exception = False
    client.get("/jobs/987654/state?worker=private")
    [record] = [each for each in caplog.records if each.levelno == logging.ERROR]
    entry, text = json.loads(Lines().format(record)), Lines(readable=True).format(record)
    assert (entry["route"], entry["status"], entry["error"]) == (
        "jobs/<int:pk>/state",
        500,
        "KeyError",
    )
    assert "a request failed route=jobs/<int:pk>/state" in text
    assert ("987654" in text, "private" in text) == (False, False)
