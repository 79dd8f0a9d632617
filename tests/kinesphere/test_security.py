import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = str(Path(__file__).parents[2] / "manage.py")
PROBE = """
import json
from django.conf import settings
from django.core.management import call_command
from django.test import Client

call_command("check", deploy=True, fail_level="WARNING")
call_command("migrate", verbosity=0)
inside, proxy = Client(HTTP_HOST="127.0.0.1"), Client(HTTP_HOST="example.org")
page = proxy.get("/sign-in/", HTTP_X_FORWARDED_PROTO="https")
print(json.dumps({
    "inside": [inside.get(each).status_code for each in ("/healthz", "/s/none/", "/sign-in/")],
    "plain": proxy.get("/s/none/", HTTP_X_FORWARDED_PROTO="http")["Location"],
    "hsts": page["Strict-Transport-Security"],
    "cookie": page.cookies["kinesphere_csrf"]["secure"],
    "mail": [settings.EMAIL_HOST, settings.EMAIL_USE_TLS, settings.DEFAULT_FROM_EMAIL],
}))
"""


def managed(home, *arguments, **variables):
    environment = {**os.environ, "KINESPHERE_HOME": str(home), "DATABASE_URL": "", **variables}
    environment["DJANGO_SETTINGS_MODULE"] = "kinesphere.settings"
    command = [sys.executable, MANAGE, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def test_behind_https_the_deployment_check_is_clean_and_probes_still_work(tmp_path):
    variables = {"KINESPHERE_URL": "https://example.org", "EMAIL_URL": "smtp+tls://localhost:587"}
    done = managed(tmp_path, "shell", "-c", PROBE, **variables)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "inside": [200, 404, 301],
        "plain": "https://example.org/s/none/",
        "hsts": "max-age=31536000; includeSubDomains",
        "cookie": True,
        "mail": ["localhost", True, "kinesphere@example.org"],
    }


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KINESPHERE_SECRET_KEY", "ab" * 40),
        ("EMAIL_URL", "x"),
        ("KINESPHERE_URL", "kinesphere.example.org"),
    ],
)
def test_an_unusable_setting_is_refused_in_one_line(tmp_path, name, value):
    done = managed(tmp_path, "check", **{name: value})
    assert done.returncode == 1
    assert done.stderr.startswith(name)
    assert done.stderr.count("\n") == 1


def test_pages_are_locked_down_and_not_cached(console):
    page = console.get("/corpora/")
    policy = page["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert (page["Cache-Control"], page["Referrer-Policy"]) == ("no-store", "same-origin")
