"""The script in docs/api.md, run as it stands."""

import json
import re
import time
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

from labs.tokens import create_token
from studies.models import Trial
from tests import factories

DOCS = Path(__file__).parents[3] / "docs" / "api.md"


def take_part(link):
    """Over HTTP. Only what a person would see in the video is looked up."""
    browser = build_opener(HTTPCookieProcessor())

    def answer(address, given):
        return json.load(browser.open(session + address, json.dumps(given).encode()))

    browser.open(link)
    session = browser.open(link, b"consent=1&adult=1").url
    state = answer("about", {"age_dont_know": True, "gender_dont_know": True})
    own = Trial.objects.filter(participant__token=session.split("/")[-2])
    for trial in own.order_by("position"):
        given = {"emotion": trial.stimulus.segment.emotion.name, "instructed": trial.instructed}
        state = answer(state["trials"][0]["answer"], given | trial.item.expected)


def test_a_folder_becomes_a_launched_rated_and_reported_study(
    live_server, transactional_db, cast, takes, tmp_path, monkeypatch
):
    monkeypatch.setenv("KINESPHERE_SITE", live_server.url)
    monkeypatch.setenv("KINESPHERE_TOKEN", create_token(cast.experimenter, "test", "write"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "takes").symlink_to(takes)
    pause = time.sleep

    def sleep(seconds):
        """The workers work while the script waits."""
        assert seconds < 60, "the pool should be full"
        factories.run_jobs() if seconds == 1 else pause(seconds)

    monkeypatch.setattr(time, "sleep", sleep)
    launching, reporting = re.findall("```python\n(.*?)```", DOCS.read_text(), re.S)
    exec(launching, script := {})
    for _ in range(5):
        take_part(script["pool"]["link"])
    exec(reporting, script)

    ratings = script["ratings"]
    assert ratings.groupby("clip").size().tolist() == [5] * 8
    assert ratings["emotion"].equals(ratings["intended"])
    assert script["report"]["summary"]["hit_rate"] == 1
    assert script["get"](script["study"]["url"])["state"] == "closed"
    script["session"].close()  # its connection holds a thread of the server's
    assert "<html" in (tmp_path / "report.html").read_text()
