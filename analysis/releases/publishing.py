"""Publishing a study's ratings as a release."""

import hashlib
import uuid
from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from random import Random
from typing import Any

from django.db.models import Max, QuerySet
from django.db.transaction import atomic
from django.utils import timezone

from analysis.models import Release
from analysis.releases.rule import Rule
from analysis.releases.settings import LICENCES, Settings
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


def open_until(study: Study, simulated: bool) -> date | None:
    """The last day on which someone whose ratings would be released can withdraw, if to come."""
    ratings = ratings_of(study, simulated, Consent.RELEASE).order_by()
    last: date | None = ratings.aggregate(last=Max("participant__withdraw_by"))["last"]
    return last if last and last >= timezone.now().date() and not simulated else None


def next_settings(study: Study) -> Settings:
    """What a new version starts from: the last one's, without its DOI and its confirmation."""
    last = study.releases.first()
    return Settings.load(last.settings if last else {}).changed(doi="", before_deadline=False)


def publish(study: Study, simulated: bool, settings: Settings | None = None) -> Job:
    """Queue the next version. Without `settings`, it takes `next_settings`."""
    settings = settings or next_settings(study)
    if study.state == Study.State.DRAFT:
        raise InputError("A draft cannot be released. Launch the study first.")
    _releasable(study, simulated)
    if not settings.before_deadline and (last := open_until(study, simulated)):
        raise InputError(
            f"Raters can withdraw until {last.day} {last:%B %Y}. Wait, or confirm that you want "
            "to publish before that deadline."
        )
    params = {"study": study.pk, "simulated": simulated, "settings": settings.dump()}
    return jobs.enqueue(study.corpus.lab, "release", f"Publish {study}", **params)


def publish_again(release: Release) -> Job:
    """A new version from today's data, with this one's settings and confirmation but no DOI."""
    return publish(
        release.study, release.simulated, Settings.load(release.settings).changed(doi="")
    )


def release_job(work: Work, study: int, simulated: bool, settings: dict[str, Any]) -> None:
    from analysis.releases.contents import sheets_of
    from analysis.releases.package import write_package
    from analysis.tables import ratings_frame

    if Release.objects.filter(built_by=work.job.chain).exists():
        return
    found, chosen = Study.objects.get(pk=study), Settings.load(settings)
    design = Design.load(found.design)
    ratings = ratings_frame(_releasable(found, simulated), design)
    made_up = {"synthetic": found.corpus.synthetic, "simulated": simulated}
    # The chain's id is private, so the codes cannot be traced back outside the lab.
    random = Random(work.job.chain.int)
    sheets = sheets_of(ratings, design, chosen.rule, made_up, random, work.progress)
    labels = sheets[0].frame
    release = Release(
        study=found,
        version=(found.releases.aggregate(last=Max("version"))["last"] or 0) + 1,
        title=chosen.title or found.title,
        settings=settings,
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
        release, chosen.rule, unreleased.values("stimulus").order_by().distinct().count()
    )
    about["provenance"]["inputs"] = hashlib.sha256(ratings.to_csv().encode()).hexdigest()
    name, url = LICENCES[chosen.licence]
    authors = chosen.authors or [found.corpus.lab.name]
    release.about = {
        "description": about["description"],
        "authors": authors,
        "licence": {"id": chosen.licence, "name": name, "url": url},
        "doi": chosen.doi,
        "citation": f"{'; '.join(authors)} ({release.published_at.year}). {release}.",
        "bibtex": "",
        "rule": str(chosen.rule),
        "samples": [],
        "figures": [],
        "changes": [],
        "reidentification": "",
    }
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
