"""What the README and the tutorial show, run as it stands. CI itself installs and calls make."""

from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

import pandas as pd

from analysis.models.sharing import Access, Sharing
from corpus.video import probe
from kinesphere.commands.serve import PORT
from tests import factories
from tests.docs import pages
from tests.docs.shell import Shell, typed


def follow(page, folder):
    """All that the page's commands print, and the page behind the server's link."""
    shell, said = Shell(folder), []
    with ExitStack() as running:
        for line in typed(pages.shell_lines(page)):
            if line.endswith("kinesphere serve"):
                link = running.enter_context(shell.serving(line))["owner_link"]
                with build_opener(ProxyHandler({})).open(link) as joining:
                    said.append(joining.read().decode())
            else:
                said.append(shell.run(line))
    return "".join(said)


def test_the_readme_s_commands(tmp_path):
    said = follow(pages.README, tmp_path)
    assert "32 imported, 0 duplicates, 0 failed" in said
    assert "makes you an owner" in said


def test_the_tutorial_s_commands(tmp_path):
    assert "Create my account" in follow(pages.TUTORIAL, tmp_path)
    folder = tmp_path / "kinesphere-tutorial"
    assert sorted(each.name for each in folder.iterdir()) == [
        *("features.csv", "home", "takes", "walk.mp4")
    ]
    assert not (tmp_path / ".kinesphere").exists()
    labels = pd.read_csv(folder / "takes" / "labels.csv")
    assert labels[["actor", "emotion", "action"]].nunique().tolist() == [4, 4, 2]
    assert pd.read_csv(folder / "features.csv").shape == (32, 1 + 114)
    assert probe(folder / "walk.mp4").duration > 3


def test_the_tutorial_s_code(live_server, transactional_db, study, monkeypatch):
    factories.fill(study.pools.get())
    release = factories.released(study)
    Sharing.objects.update_or_create(study=study, defaults={"access": Access.OPEN})
    monkeypatch.setenv("no_proxy", "*")
    (code,) = pages.code(pages.TUTORIAL, "python")
    shown = f"http://127.0.0.1:{PORT}/api/v1/releases/1/"
    assert shown in code
    exec(code.replace(shown, f"{live_server.url}/api/v1/releases/{release.pk}/"), script := {})
    assert script["validated"]["intended"].value_counts().to_dict() == {"anger": 4, "sadness": 4}
