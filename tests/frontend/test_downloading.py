"""A release's page against a live server: what it tells people to run must run."""

import hashlib
import html
import os
import re
import shutil
import subprocess
import sys

import pytest
import requests
from frictionless import Package

from analysis.sharing.granting import apply
from analysis.sharing.terms import set_terms
from labs.models import User
from labs.tokens import create_token
from tests import factories


@pytest.mark.parametrize("access", ["open", "agreement"])
def test_the_snippets_load_fetch_verify_and_resume(
    access, live_server, transactional_db, study, tmp_path
):
    factories.fill(study.pools.get())
    release, terms = factories.released(study), set_terms(study, access=access)
    counts = release.counts
    environment = {**os.environ, "CROISSANT_CACHE": str(tmp_path / "cache")}
    environment.pop("KINESPHERE_TOKEN", None)
    if access == "agreement":
        user = User.objects.create(email="guest@example.org")
        apply(study.pk, user, "A Reader", "An institute", agreement_sha256=terms.agreement_sha256)
        environment["KINESPHERE_TOKEN"] = create_token(user, "test")
    page = requests.get(f"{live_server.url}/releases/{release.pk}/", timeout=20).text
    snippets = dict(re.findall(r'<pre id="(\w+)"[^>]*>(.*?)</pre>', page, re.S))

    def run(*command, name, then=""):
        script = tmp_path / f"{name}-snippet"
        script.write_text(f"{html.unescape(snippets[name])}\n{then}\n")
        return subprocess.run(
            [*command, script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def printed(*command, **how):
        done = run(*command, **how)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    sizes = [str(counts[name]) for name in ("clips", "validated", "ratings")]
    assert counts["validated"] > 0
    then = "print(len(labels), len(validated), len(ratings))"
    assert printed(sys.executable, name="python", then=then) == sizes
    assert printed(sys.executable, name="croissant", then="print(len(labels))") == sizes[:1]

    folder = tmp_path / f"release-{release.pk}"
    assert printed("sh", name="curl").count("OK") == len(release.files) - 1
    for file in release.files:
        assert hashlib.sha256((folder / file["name"]).read_bytes()).hexdigest() == file["sha256"]
    report = Package(folder / "datapackage.json").validate()
    assert report.valid, report.flatten(["message"])

    big = folder / "stimuli.zip"
    whole = big.read_bytes()
    big.rename(f"{big}.part").write_bytes(whole[: len(whole) // 3])
    printed("sh", name="curl")
    assert big.read_bytes() == whole
    assert release.downloads.get(file="stimuli.zip").times == 1  # so it did not start again
    big.write_bytes(b"damaged" + whole[7:])
    assert "stimuli.zip: FAILED" in run("sh", name="curl").stdout

    if not shutil.which("Rscript"):
        pytest.skip("all but the R snippet passed; there is no Rscript on PATH")
    then = "cat(nrow(labels), nrow(validated), nrow(ratings))"
    assert printed("Rscript", "--vanilla", name="r", then=then) == sizes
