import json


def test_classify_prints_its_scores_and_writes_its_report(installation, takes, tmp_path):
    assert installation.run("import", takes, "--corpus", "Takes").returncode == 0
    done = installation.run("classify", "--corpus", "takes", "-o", tmp_path / "out", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["method"], found["clips"]) == (0, "auto", 8)
    assert found["accuracy"] == found["balanced_accuracy"] > found["chance"]
    assert "Made-up data" in (tmp_path / "out" / "report.html").read_text()

    refused = installation.run("classify", "--corpus", "Cakes")
    assert refused.returncode == 1
    assert refused.stderr == "kinesphere: there is no corpus 'Cakes'; there are: Takes\n"
