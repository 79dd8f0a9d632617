"""Publishing a study's ratings as a release."""

import hashlib
import uuid
from dataclasses import asdict
from importlib.metadata import version
from random import Random
from typing import Any

from django.db.models import Max, QuerySet
from django.db.transaction import atomic
from django.utils import timezone

from analysis.models import Release
from analysis.releases.rule import Rule
from analysis.reports.model import made_up_notice
from analysis.vectors import FEATURES
from corpus.models import Consent
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import Work
from studies.design import Design
from studies.models import Study, Trial
from studies.ratings import ratings_of


def _releasable(study: Study, simulated: bool) -> QuerySet[Trial]:
    ratings = ratings_of(study, simulated, Consent.RELEASE)
    if ratings.exists():
        return ratings
    if ratings_of(study, simulated).exists():
        raise InputError("No actor of the rated clips has consented to a release.")
    raise InputError("There are no ratings to release yet.")


def publish(study: Study, simulated: bool, rule: Rule) -> Job:
    if study.state == Study.State.DRAFT:
        raise InputError("A draft cannot be released. Launch the study first.")
    _releasable(study, simulated)
    params = {"study": study.pk, "simulated": simulated, "rule": asdict(rule)}
    return jobs.enqueue(study.corpus.lab, "release", f"Publish {study}", **params)


def release_job(work: Work, study: int, simulated: bool, rule: dict[str, Any]) -> None:
    from analysis.releases.contents import sheets_of
    from analysis.releases.package import write_package
    from analysis.tables import ratings_frame

    if Release.objects.filter(built_by=work.job.chain).exists():
        return
    found = Study.objects.get(pk=study)
    design = Design.load(found.design)
    ratings = ratings_frame(_releasable(found, simulated), design)
    made_up = {"synthetic": found.corpus.synthetic, "simulated": simulated}
    # The chain's id is private, so the codes cannot be traced back outside the lab.
    random = Random(work.job.chain.int)
    sheets = sheets_of(ratings, design, Rule(**rule), made_up, random, work.progress)
    labels = sheets[0].frame
    release = Release(
        study=found,
        version=(found.releases.aggregate(last=Max("version"))["last"] or 0) + 1,
        title=found.title,
        folder=f"labs/{found.corpus.lab_id}/releases/{uuid.uuid4().hex}",
        built_by=work.job.chain,
        published_at=timezone.now(),
        counts={
            "clips": len(labels),
            "validated": int(labels["validated"].sum()),
            "ratings": len(ratings),
            "raters": int(ratings["rater"].nunique()),
        },
        **made_up,
    )
    unreleased = ratings_of(found, simulated).exclude(
        stimulus__segment__recording__actor__consent__gte=Consent.RELEASE
    )
    about = _about(
        release, Rule(**rule), unreleased.values("stimulus").order_by().distinct().count()
    )
    about["provenance"]["inputs"] = hashlib.sha256(ratings.to_csv().encode()).hexdigest()
    with files.saving() as draft_of:
        release.files = write_package(draft_of(release.folder), sheets, about)
        work.progress(1, 1)
    with atomic():
        release.save()
        release.actors.set(found.corpus.actors.filter(code__in=set(labels["actor"])))
        release.raters.set(set(ratings["rater"].tolist()))


def _about(release: Release, rule: Rule, left_out: int) -> dict[str, Any]:
    text = (
        "{ratings:,} ratings of {clips:,} clips by {raters:,} raters. "
        "{validated:,} of the clips are validated: "
    ).format(**release.counts) + f"they have {rule}."
    if left_out:
        text += (
            f" {left_out:,} rated clips are left out, as their actors' consent does not cover it."
        )
    if notice := made_up_notice(release.synthetic, release.simulated):
        text = f"**{notice}. It says nothing about real people.** {text}"
    return {
        "title": release.title,
        "version": str(release.version),
        "created": release.published_at.isoformat(timespec="seconds"),
        "description": text,
        "synthetic": release.synthetic,
        "simulated": release.simulated,
        "provenance": {
            "kinesphere": version("kinesphere"),
            "features": {"set": FEATURES.name, "version": FEATURES.version},
            "rule": asdict(rule),
            "sample_seed": release.study.selection.get("seed"),
            "design": release.study.design,
        },
    }
