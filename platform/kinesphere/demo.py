"""The demo: every link of the chain, through the functions that the console calls."""

import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.urls import reverse

from analysis import runs
from analysis.models import Release
from analysis.releases.publishing import publish
from analysis.releases.settings import Settings
from corpus.importing import preview, reading, staging
from corpus.models import Consent, Corpus, Import
from kinesphere.progress import bar
from kinesphere.simulation.crowd import Crowd, simulate
from kinesphere.supervisor import Supervisor
from labs import accounts, files, tokens
from labs.errors import InputError
from labs.models import Lab, Role, User
from studies import designing
from studies.design import from_template
from studies.selection import Selection

ACTORS = 6
STIMULI = 96  # at most, so that rendering takes under a minute on two cores
# Short, and with nothing that could exclude a newcomer who only clicks through.
DESIGN = {
    "ratings_per_clip": 12,
    "clips_per_rater": 8,
    "instructed_checks": 0,
    "catch_clips": 0,
    "demographics": [],
}


def _new_corpus(name: str) -> Corpus:
    """In a lab of its own, so that nothing made up meets a real lab's data."""
    lab, _ = Lab.objects.get_or_create(demo=True, defaults={"name": "Demo lab"})
    names = (f"{name[:90]} {run}" if run > 1 else name[:90] for run in count(1))
    return staging.corpus_named(lab, next(n for n in names if not staging.find_corpus(lab, n)))


def import_corpus(supervisor: Supervisor, folder: Path, name: str) -> Corpus:
    batch = Import.objects.create(corpus=_new_corpus(name))
    with staging.unless_confirmed(batch):
        with bar("Gather the files", announce=True) as progress:
            staging.stage(batch, folder, progress)
        if not batch.sheet_name:
            raise InputError(f"{folder} has no labels.csv")
        job = reading.confirm(batch)
    supervisor.wait(job, announce=True)
    for failure in preview.outcome(batch)["failed"]:
        print("Left out {file}: {reason}".format(**failure), file=sys.stderr)
    # The demo asks nobody: it shows its clips on this machine only.
    batch.corpus.actors.update(consent=Consent.MOTION)
    return Corpus.objects.get(pk=batch.corpus_id)


def _made_up_corpus(supervisor: Supervisor) -> Corpus:
    from corpus.motion.synthetic import write_corpus

    with TemporaryDirectory() as folder:
        with bar("Make up actors and their movement", announce=True) as progress:
            write_corpus(Path(folder), actors=ACTORS, progress=progress)
        return import_corpus(supervisor, Path(folder), "Synthetic actors")


def run_chain(
    supervisor: Supervisor, url: str, data: Path | None
) -> tuple[Release, dict[str, Any]]:
    corpus = (
        import_corpus(supervisor, data, data.resolve().name)
        if data
        else _made_up_corpus(supervisor)
    )
    design = from_template("emilya", designing.emotions_of(corpus)).changed(**DESIGN)
    study = designing.create_study(corpus, "Emotion in movement", design, Selection(most=STIMULI))
    assert study.job is not None
    supervisor.wait(study.job, announce=True)
    designing.launch(study)
    with bar("Simulated raters take the study", announce=True) as progress:
        simulate(designing.pilot_pool(study), url, Crowd(), progress)
    analyses = runs.update_results(study, True)
    # Nobody is there to say that an actor called Joy is not what the label means.
    names = {actor.name.lower() for actor in corpus.actors.all()}
    both = [emotion.name for emotion in corpus.emotions.all() if emotion.name in names]
    publishing = publish(study, True, Settings(not_names=both))
    for job in analyses:
        try:
            supervisor.wait(job, announce=True)
        except InputError as error:
            if job.kind != "forest":  # which has nothing to hold out in a very small corpus
                raise
            print(f"Left out: {error}", file=sys.stderr)
    supervisor.wait(publishing, announce=True)
    release = study.releases.get()
    return release, {
        "recordings": corpus.recordings.count(),
        "stimuli": study.items.filter(role="rating").count(),
        "ratings": release.counts["ratings"],
        "release": str(files.path(release.folder)),
    }


def ways_in(release: Release, url: str) -> dict[str, str]:
    """The demo's user has no password, and belongs to the demo's lab alone."""
    user, _ = User.objects.get_or_create(email="demo@kinesphere.invalid")
    user.memberships.get_or_create(lab=release.study.corpus.lab, defaults={"role": Role.OWNER})
    return {
        "login": url + reverse("link", args=[accounts.sign_in_link(user)]),
        "study": url + reverse("enter", args=[release.study.pools.get(simulated=False).code]),
        "page": url + reverse("release", args=[release.pk]),
        "token": tokens.create_token(user, "Demo"),
        "labels": url + reverse("api:release-file", args=[release.pk, "labels.csv"]),
    }
