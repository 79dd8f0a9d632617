"""The main changes and jobs, over REST. They also make what the pages then show."""

import uuid
from pathlib import Path
from typing import Any

from analysis import tables
from analysis.sharing import granting
from analysis.sharing.terms import set_terms
from benchmarks.interfaces.timing import API, Site
from corpus.motion.synthetic import write_corpus
from corpus.studio import material, sheets
from labs import jobs
from labs.models import Job, User
from studies.models import Study
from studies.ratings import ratings_of

TREES = 10  # a forest's time is in proportion to them
SHEET, TAKES = "ratings.csv", "takes"
_SMALL = {"width": 128, "height": 128, "rate": 10}


def _change(site: Site, name: str, method: str, address: str, /, **given: Any) -> Any:
    with site.timed("change", name):
        return site.call(method, address, **given)


def _job(site: Site, name: str, address: str, /, **given: Any) -> Any:
    with site.timed("job", name):
        started = site.call("POST", address, **given)
        site.wait(started.get("job", started))
    return started


def _uploaded(site: Site, *files: Path) -> str:
    batch = str(uuid.uuid4())
    for file in files:
        site.send("PUT", f"{API}uploads/{batch}?name={file.name}", file.read_bytes())
    return batch


def _write_sheet(study: Study, out: Path) -> None:
    frame = tables.ratings_frame(ratings_of(study, False, with_excluded=True), study.plan)
    unwanted = ["position", "segment", "pool", "emotion_dont_know", "emotion_other"]
    frame.drop(columns=unwanted).rename(columns={"clip": "stimulus"}).to_csv(out, index=False)


def _analyse(site: Site, study: Study) -> None:
    corpus, forest = study.corpus_id, {"method": "forest", "trees": TREES, "actions": ["walk"]}
    with site.timed("job", "perception report"):
        started = site.call("POST", f"studies/{study.pk}/report/")
        # The forest of the whole corpus starts with it. One with fewer trees is timed below.
        jobs.cancel(Job.objects.get(kind="forest").chain)
        site.wait(started["job"])
    _write_sheet(study, site.folder / SHEET)
    sheet = _uploaded(site, site.folder / SHEET)
    _job(site, "report of a rating sheet", "rating-sheets/", upload=sheet)
    model = _job(
        site,
        f"model of the walks, {TREES} trees",
        "analyses/",
        corpus=corpus,
        analysis="model",
        **forest,
    )
    classifier = site.call("GET", model["url"])["classifier"]
    _job(site, "labelling the corpus", f"classifiers/{classifier}/labellings/", corpus=corpus)
    for kind in ("profiles", "pca"):
        _job(site, f"analysis: {kind}", "analyses/", corpus=corpus, analysis=kind)
    _job(site, "learning the actions for a search", "searches/", corpus=corpus)


def _steer(site: Site, study: Study) -> None:
    own, pool = f"studies/{study.pk}/", site.ways["pool"]
    rater, actor = study.participants.earliest("pk"), study.corpus.actors.earliest("pk")
    _change(site, "exclude a rater", "POST", f"participants/{rater.pk}/exclude/", reason="Asleep")
    _change(site, "reinstate a rater", "POST", f"participants/{rater.pk}/reinstate/")
    _change(site, "record consent", "PATCH", f"actors/{actor.pk}/", consent="motion")
    _change(site, "relabel a clip", "PATCH", f"clips/{_first_clip(study)}/", take="again")
    _change(site, "approve payments", "POST", "payouts/", pool=pool, kind="approvals")
    for step in ("pause", "close", "resume"):
        _change(site, f"{step} the study", "POST", f"{own}{step}/")
    _change(site, "add a pool", "POST", "pools/", study=study.pk, name="Second")


def _first_clip(study: Study) -> int:
    return study.stimuli.earliest("pk").segment_id


def _begin_anew(site: Site) -> None:
    """A second corpus and study beside the first, which are small at any size."""
    count = write_corpus(site.folder / TAKES, actors=2, rate=30, actions=["walk", "knock"])
    upload = _uploaded(site, *(site.folder / TAKES).iterdir())
    corpus = _change(site, "make a corpus", "POST", "corpora/", name="Second")["id"]
    batch = _job(site, f"unpack {count} files", "imports/", corpus=corpus, upload=upload)
    _job(site, f"import {count} files", f"{batch['url']}confirm/")
    draft = {"corpus": corpus, "title": "Second", "template": "emilya", "design": {"style": _SMALL}}
    study = _job(site, f"draft a study of {count} thumbnails", "studies/", **draft)
    _change(site, "delete a small study", "POST", f"{study['url']}delete/", name="Second")


def _furnish(study: Study) -> None:
    """One each of what has a page, and does not grow with the data."""
    corpus, guest = study.corpus, User.objects.create(email="guest@example.org")
    corpus.lab.styles.create(name="Plain")
    terms = set_terms(study, access="approval")
    granting.apply(study.pk, guest, "A reader", "An institute", "Gait", terms.agreement_sha256)
    granting.decide(study.access_requests.get(), corpus.lab.memberships.get().user, True)
    material.add_starter_set(corpus)
    rows = list(corpus.actors.all()[:1]), list(corpus.emotions.all()), list(corpus.actions.all())
    (sheet,) = sheets.draw_scenario_sheets(corpus, *rows, sheets.ScenarioPlan(seed=1))
    sheet.logs.create()


def make(site: Site) -> None:
    study = Study.objects.get(pk=site.ways["study"])
    _steer(site, study)
    _analyse(site, study)
    _job(site, "publish a release", f"studies/{study.pk}/releases/", before_deadline=True)
    _begin_anew(site)
    _furnish(study)
