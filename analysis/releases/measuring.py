"""What a classifier can tell from a release: the emotion, and who is moving."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from analysis.learning import intervals
from analysis.learning.auto.blend import Auto
from analysis.learning.auto.discriminant import Panel
from analysis.learning.methods import METHODS
from analysis.learning.scoring import Folds, Steps, held_out, probabilities
from analysis.perception.labels import NONE, TIE
from analysis.releases.sheets import SIMULATED, SYNTHETIC, Field, Sheet
from analysis.releases.snapshot import FOLDS, Progress, Snapshot
from analysis.runs import SEED
from labs.errors import InputError

FEWEST_CLIPS = 12
MOST_TUNED = 2000  # clips, for a blend of its own in each fold of naming actors
TREES = 200
BASELINES = ("forest", "auto")

_FIELDS = [
    Field("target", "string", "The column of labels.csv that is predicted"),
    Field("subset", "string", "All clips or the validated ones, with each source once"),
    Field("method", "string", f"forest ({TREES} trees) or auto, on features.csv, seed {SEED}"),
    Field("clips", "integer", "How many clips have such a label, features and a fold"),
    Field("classes", "integer", "How many emotions they show"),
    Field("balanced_accuracy", "number", "The mean recall, each fold tested on unseen actors"),
    Field("low", "number", "The lower end of its 95% interval over actors"),
    Field("high", "number", "The upper end"),
    Field("chance", "number", "What guessing scores"),
    Field("note", "string", "Why there is no score"),
    SYNTHETIC,
    SIMULATED,
]


def _measured(clips: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    return clips[clips.index.isin(features.dropna(how="all").index)]


def _enough(clips: pd.DataFrame) -> None:
    if len(clips) < FEWEST_CLIPS:
        raise InputError(f"It takes {FEWEST_CLIPS} clips or more, and there are {len(clips)}.")


def _baseline(
    clips: pd.DataFrame, target: str, features: pd.DataFrame, method: str, progress: Progress
) -> dict[str, float]:
    _enough(clips)
    folds = Folds.of(list(clips[target]), list(clips["actor"]))
    folds = replace(folds, fold=pd.factorize(clips["fold"], sort=True)[0])
    if folds.count < 2:
        raise InputError("These clips all lie in one fold.")
    table = features.loc[clips.index].to_numpy()
    odds = probabilities(lambda: METHODS[method].make(SEED, TREES), table, folds, progress)
    score = intervals.score(folds, odds.argmax(axis=1))
    found = {"balanced_accuracy": score.value, "low": score.low, "high": score.high}
    return {k: round(v, 4) for k, v in (found | {"chance": 1 / len(folds.classes)}).items()}


@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def baselines(data: Snapshot, progress: Progress) -> Sheet:
    """From the released features and folds alone, so that anyone can repeat them."""
    usable = _measured(data.clips, data.features).dropna(subset="fold")
    tasks = {("intended", "all"): usable.dropna(subset="intended")}
    if "perceived" in usable:
        tasks["intended", "validated"] = usable[usable["validated"]]
        tasks["perceived", "all"] = usable[~usable["perceived"].isin([TIE, NONE])]
    rows, steps = [], Steps(len(tasks) * len(BASELINES), progress)
    for (target, subset), every in tasks.items():
        clips = every.drop_duplicates("source")
        for method in BASELINES:
            row: dict[str, object] = {"target": target, "subset": subset, "method": method}
            row |= {"clips": len(clips), "classes": clips[target].nunique()}
            try:
                row |= _baseline(clips, target, data.features, method, steps.part())
            except InputError as why:
                row["note"] = str(why)
            rows.append(row)
    frame = pd.DataFrame(rows).reindex(columns=[field.name for field in _FIELDS])
    description = "What two classifiers score on the released folds"
    return Sheet("baselines", description, frame, _FIELDS, ["target", "subset", "method"])


@dataclass(frozen=True)
class Naming:
    """How often a classifier that has labelled clips of every actor names the right one."""

    seen: str  # what it is given
    held: str  # what it is tested on
    actors: int = 0
    clips: int = 0
    score: intervals.Estimate | None = None
    note: str = ""  # why there is no score


def _name_actors(
    clips: pd.DataFrame, apart: str, features: pd.DataFrame, progress: Progress
) -> tuple[int, int, intervals.Estimate]:
    """Each fold tests on values of the column `apart` that it did not learn from."""
    clips = clips.dropna(subset=apart)
    clips = clips[clips.groupby("actor")[apart].transform("nunique") > 1]
    if clips["actor"].nunique() < 2:
        raise InputError("Fewer than two actors have both something to learn from and to test.")
    _enough(clips)
    (truth, actors), (group, groups) = (pd.factorize(clips[c]) for c in ("actor", "recording"))
    if apart == "recording":  # dealt in turn within each actor, so that each is in every fold
        dealt = np.argsort(np.argsort(clips.groupby(group)["actor"].first(), kind="stable"))[group]
    else:
        dealt = pd.factorize(clips[apart], sort=True)[0]
    folds = Folds(list(actors), list(groups), truth, group, dealt % FOLDS)
    table, steps = features.loc[clips.index].to_numpy(), Steps(folds.count, progress)
    blend: np.ndarray | None = None

    def predict(fold: int, test: np.ndarray) -> np.ndarray:
        nonlocal blend
        steps.advance()
        known = truth[~test]
        if np.ptp(known) == 0:
            return np.asarray(known[:1])
        nobody = np.zeros_like(known)
        if blend is None or len(clips) <= MOST_TUNED:
            model = Auto(SEED).fit(table[~test], known, nobody)
            blend = model.blend_
            return np.asarray(model.predict(table[test]))
        # Tuning is most of a fit. With no tuning at all, the risk would be understated.
        panel = Panel(table[~test], known, nobody, SEED)
        return np.asarray(panel.classes[np.tensordot(blend, panel(table[test]), 1).argmax(axis=1)])

    return len(actors), len(clips), intervals.score(folds, held_out(folds, predict))


@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def reidentification(data: Snapshot, progress: Progress) -> list[Naming]:
    recordings = {code: stimulus.segment.recording_id for code, stimulus in data.stimuli.items()}
    clips = data.clips.assign(recording=pd.Series(recordings)).dropna(subset="actor")
    clips = clips.drop_duplicates("source")
    takes = "other recordings"
    if (clips.groupby("actor")["recording"].nunique() > 1).sum() < 2:  # one long take each
        clips, takes = clips.assign(recording=clips["source"]), "other clips"
    given = {"the retargeted motion": data.shown, "the features table": data.features}
    held = {takes: "recording", "other emotions": "intended", "other actions": "action"}
    found, steps = [], Steps(len(given) * len(held), progress)
    for seen, features in given.items():
        features = data.features.iloc[:0] if features is None else features
        for name, column in held.items():
            try:
                result = _name_actors(_measured(clips, features), column, features, steps.part())
            except InputError as why:
                found.append(Naming(seen, name, note=str(why)))
            else:
                found.append(Naming(seen, name, *result))
    return found


def risk(namings: list[Naming], filmed: bool) -> str:
    """In a sentence or two, for the release's page and its datasheet."""
    sentences = [
        f"From {each.seen}, a classifier that has other clips of each actor names the right one "
        f"among {each.actors} in {each.score.value:.0%} of clips (95% CI {each.score.low:.0%} to "
        f"{each.score.high:.0%}; chance {1 / each.actors:.1%})."
        for each in namings
        if each.score and each.held == namings[0].held
    ]
    unknown = (
        "There are too few actors or motion clips to measure re-identification. Assume that "
        "someone who has other recordings of an actor can recognise them."
    )
    faces = ["The uploaded videos show the actors themselves."] * filmed
    return " ".join((sentences or [unknown]) + faces)
