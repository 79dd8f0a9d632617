import json
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pandas as pd
import pytest
import redis


def fetch(address, **headers):
    with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(
        Request(address, None, headers)
    ) as got:
        return got.read().decode()


def click_through(link):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with browser.open(link) as page:
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', page.read().decode())[1]
    with browser.open(link, f"csrfmiddlewaretoken={token}".encode()) as page:
        return page.read().decode()


def stops_listening(address):
    for _ in range(1200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", urlsplit(address).port)):
                return True
        time.sleep(0.1)
    return False


@pytest.mark.services
def test_the_demo_runs_the_chain_on_real_walks(installation, real_data, tmp_path):
    gait, data = real_data("gait"), tmp_path / "walks"
    data.mkdir()
    for file in [*gait.glob("*_walk_angry.bvh"), *gait.glob("*_walk_sad.bvh"), gait / "labels.csv"]:
        shutil.copy(file, data)
    done = installation.run("demo", "--data", "walks", "--exit", "--json")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["recordings"], result["stimuli"], result["ratings"]) == (4, 4, 48)
    labels = pd.read_csv(Path(result["release"]) / "labels.csv")
    assert labels["ratings"].tolist() == [12] * 4
    assert (labels["simulated"].all(), labels["synthetic"].any()) == (True, False)
    with zipfile.ZipFile(Path(result["release"]) / "motion.zip") as motion:
        assert motion.namelist() == [f"{clip}-1.bvh" for clip in labels["clip"]]
    assert "Traceback" not in done.stderr
    if broker := installation.options["env"].get("REDIS_URL"):
        assert "cmdstat_brpop" in redis.from_url(broker).info("commandstats")


def test_the_demo_s_links_work_and_its_children_end_with_it(installation, takes, tmp_path):
    data = tmp_path / "knocks"
    shutil.copytree(takes, data, ignore=lambda _, names: [n for n in names if "walk" in n])
    with installation.start("demo", "--data", "knocks", "--port", "0", "--json") as demo:
        try:
            ways = json.loads(demo.stdout.readline())
            assert "Emotion in movement" in click_through(ways["login"])
            assert "made up by a computer" in fetch(ways["study"])
            labels = fetch(ways["labels"], Authorization=f"Bearer {ways['token']}")
            assert len(labels.splitlines()) == 5
        finally:
            demo.kill()
    assert stops_listening(ways["login"])


def test_serve_offers_the_owner_s_link_and_stops_cleanly(installation):
    with installation.start("serve", "--port", "0", "--json") as server:
        try:
            started = json.loads(server.stdout.readline())
            assert "makes you an owner" in fetch(started["owner_link"])
            assert "--accent" in fetch(started["url"] + "/static/kinesphere/style.css")
            taken = installation.run("serve", "--port", urlsplit(started["url"]).port)
            assert (taken.returncode, len(taken.stderr.splitlines())) == (1, 1)
        finally:
            server.terminate()
    assert server.returncode == 0
    assert stops_listening(started["url"])
    assert installation.home.stat().st_mode & 0o077 == 0


def test_import_previews_then_imports_then_adds_nothing(installation, takes):
    def imported(*options):
        done = installation.run("import", takes, "--corpus", "Takes", "--json", *options)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    assert imported("--preview")["counts"]["emotion"] == {"anger": 4, "sadness": 4}
    counts = [
        (each["imported"], each["duplicates"], each["failed"]) for each in (imported(), imported())
    ]
    assert counts == [(8, 0, []), (0, 8, [])]


@pytest.mark.services
def test_simulate_pilots_a_study_to_its_target(installation, takes):
    installation.run("import", takes, "--corpus", "Takes")
    launch = (
        "from kinesphere import startup; startup.load();"
        "from corpus.models import Corpus; from tests import factories;"
        "factories.launched(Corpus.objects.get(), ratings_per_clip=8, "
        "instructed_checks=1, catch_clips=1)"
    )
    subprocess.run([sys.executable, "-P", "-c", launch], check=True, **installation.options)
    shares = ("--careless", "0.2", "--vanishing", "0.2")
    result = json.loads(
        installation.run("simulate", "--study", "Our study", *shares, "--json").stdout
    )
    assert (result["ratings"], result["wanted"]) == (64, 64)
    assert result["excluded"] == result["raters"]["careless"] > 0
    assert result["raters"]["vanishing"] > 0
