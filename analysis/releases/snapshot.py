"""A study's data as it stands, with codes in place of everything that leads back to a person."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from analysis.learning.scoring import Folds
from analysis.models import Release
from analysis.releases import texts
from analysis.releases.labelling import labels_of, pooled
from analysis.releases.screening import public_design
from analysis.releases.settings import Settings
from analysis.tables import demographics_frame, shown_features
from analysis.vectors import FEATURES, feature_table
from corpus.models import Consent
from labs.errors import InputError
from studies.design import Design
from studies.models import Stimulus, Study, Trial

Progress = Callable[[int, int], None]
FOLDS = 5
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so that no code spells a name


@dataclass(frozen=True, eq=False)
class Snapshot:
    study: Study
    settings: Settings
    design: Design  # as it is released
    made_up: dict[str, bool]  # `synthetic` and `simulated`
    ratings: pd.DataFrame  # in the order of arrival, which is not released
    clips: pd.DataFrame  # indexed by code, as are the two below
    features: pd.DataFrame  # of the recorded motion
    shown: pd.DataFrame | None  # of the retargeted motion
    stimuli: dict[str, Stimulus]  # by code
    raters: list[int]  # the participants' ids
    demographics: pd.DataFrame  # a row a rater, to be released only as groups
    texts: dict[str, str]  # the columns that hold an approved text, with their questions

    @property
    def counts(self) -> dict[str, int]:
        return {
            "clips": len(self.clips),
            "validated": int(self.clips["validated"].sum()),
            "ratings": len(self.ratings),
            "raters": len(self.raters),
            "actors": int(self.clips["actor"].nunique()),
            "videos": int(self.clips["video"].count()),
            "motions": int(self.clips["motion"].count()),
        }


def _fresh(taken: set[str], random: Random) -> Iterator[str]:
    while True:
        code = "C-" + "".join(random.choices(_LETTERS, k=6))
        if code not in taken:
            taken.add(code)
            yield code


def _clip_codes(study: Study, ids: list[int], random: Random) -> dict[int, str]:
    """Random, so that they follow no file's name, and kept from version to version."""
    earlier = Release.objects.filter(study=study).values_list("clips", flat=True)
    codes = {int(pk): clip[0] for clips in earlier for pk, clip in clips.items()}
    fresh = _fresh(set(codes.values()), random)
    return {pk: codes.get(pk) or next(fresh) for pk in ids}


def _rater_codes(ids: list[int], random: Random) -> dict[int, str]:
    width = len(str(len(ids)))
    return {pk: f"R{at:0{width}}" for at, pk in enumerate(random.sample(ids, len(ids)), 1)}


def _keep_approved(ratings: pd.DataFrame, study: Study) -> dict[str, str]:
    """Blank the other texts, in place, and drop the columns that are then empty."""
    approved, kept = texts.approved_keys(study), {}
    for column, question in texts.text_columns(study.plan).items():
        given = ratings.pop(column)
        allowed = {
            text: "\n".join(text.splitlines())
            for text in given.dropna().unique()
            if texts.key_of(column, text) in approved
        }
        if allowed:
            ratings[column], kept[column] = given.map(allowed), question
    return kept


def _media(stimuli: dict[str, Stimulus], settings: Settings) -> pd.DataFrame:
    rows = {}
    sources: dict[tuple[int, ...], str] = {}
    for code, stimulus in stimuli.items():
        takes, filmed = stimulus.segments(), stimulus.kind == Stimulus.Kind.UPLOADED
        source = sources.setdefault(tuple(take.pk for take in takes), code)
        moves = not filmed and stimulus.segment.recording.actor.consent >= Consent.MOTION
        names = (f"{source}-{at}.bvh" for at in range(1, len(takes) + 1))
        rows[code] = {
            "source": source,
            "filmed": filmed,
            "takes": len(takes),
            "seconds": stimulus.duration and round(stimulus.duration, 3),
            "video": f"{code}.mp4" if settings.uploaded_videos or not filmed else None,
            "motion": " ".join(names) if moves else None,
        }
    return pd.DataFrame(list(rows.values()), list(rows))


def _folds(actors: pd.Series) -> pd.Series:
    """From 1. A clip whose actor is unknown has none: it may be anyone's."""
    group, names = pd.factorize(actors.dropna(), sort=True)
    if len(names) < 2:
        return pd.Series(np.nan, actors.index)
    dealt = Folds([], list(names), group, group, group).at_most(FOLDS)
    return pd.Series(dealt.fold + 1, actors.dropna().index).reindex(actors.index)


def _recorded_features(stimuli: dict[str, Stimulus], progress: Progress) -> pd.DataFrame:
    drawn = {code: s for code, s in stimuli.items() if s.kind != Stimulus.Kind.UPLOADED}
    takes = [(code, take.pk) for code, stimulus in drawn.items() for take in stimulus.segments()]
    values = feature_table([take for _, take in takes], progress)
    values = np.where(np.isfinite(values), values, np.nan)
    of_takes = pd.DataFrame(values, [code for code, _ in takes], list(FEATURES.names))
    return of_takes.groupby(level=0).mean().reindex(list(stimuli))


def take(
    study: Study,
    simulated: bool,
    rows: QuerySet[Trial],
    settings: Settings,
    random: Random,
    progress: Progress,
) -> Snapshot:
    rows = rows.exclude(participant__finished_at__gt=timezone.now())  # they are read twice
    design = public_design(study.plan, settings)
    ratings = pooled(rows, design, settings)
    if ratings.empty:
        raise InputError("There are no ratings to release any more.")
    ids, raters = (sorted(set(ratings[column].tolist())) for column in ("clip", "rater"))
    described = demographics_frame(rows, design)
    codes = _clip_codes(study, ids, random)
    found = Stimulus.objects.select_related("corpus", "segment__recording__actor")
    found = found.filter(pk__in=study.items.values("stimulus")).prefetch_related("sequels__segment")
    stimuli = dict(sorted((codes[s.pk], s) for s in found if s.pk in codes))
    media = _media(stimuli, settings)

    unnamed = study.corpus.actors.filter(name="").values_list("code", flat=True)
    ratings["actor"] = ratings["actor"].where(~ratings["actor"].isin(list(unnamed)), None)
    ratings["rater"] = ratings["rater"].map(_rater_codes(raters, random))
    ratings["clip"] = ratings["clip"].map(codes)
    ratings["segment"] = ratings["clip"].map(media["source"])
    approved = _keep_approved(ratings, study)

    clips = labels_of(ratings, design, settings.rule).join(media)
    clips["fold"] = _folds(clips["actor"])
    shown = shown_features(ids, progress)
    return Snapshot(
        study,
        settings,
        design,
        {"synthetic": study.corpus.synthetic, "simulated": simulated},
        ratings,
        clips,
        _recorded_features(stimuli, progress),
        None if shown is None else shown.rename(index=codes).sort_index(),
        stimuli,
        raters,
        described,
        approved,
    )
