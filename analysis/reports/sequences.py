"""The sections of a search's report. Each is None where it has nothing to say."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.features.channels import Channels
from analysis.learning import gaussian, intervals
from analysis.learning.auto.scaling import Scaling
from analysis.learning.scoring import Floats, Folds, probabilities
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Section, Table
from analysis.reports.wording import counted
from analysis.sequences.actions import Repertoire
from analysis.sequences.hmm import Indices
from analysis.sequences.observations import NAMES, RATE
from analysis.sequences.primitives import primitives
from labs.errors import InputError

_MOST_POINTS = 1500


class Explored(NamedTuple):
    channels: Channels
    emotion: str
    actor: str


def models(repertoire: Repertoire, takes: int, segments: int) -> Section:
    text = (
        f"The models propose {counted(segments, 'segment')} in {counted(takes, 'raw take')}. "
        "Review them on the Sequences tab: no clip changes until you save it in the editor."
    )
    if not repertoire.knows_rest:
        text += (
            "\n\nThe corpus has no example of resting, so pauses may be counted to the actions "
            "beside them. Cut one take, leave its pauses out, and search again."
        )
    rows = [
        [
            *(a.name, len(a.lengths), a.region, "cyclic" if a.hmm.cyclic else "left to right"),
            *(len(a.hmm.means), float(np.median(a.lengths)) / RATE, a.either_hand),
        ]
        for a in repertoire.actions
    ]
    columns = ["Action", "Examples", "Body", "Model", "States", "Usual seconds", "Either hand"]
    variables = [
        [name, each.projection.shape[1], ", ".join(np.array(NAMES)[each.projection.any(axis=1)])]
        for name, each in repertoire.regions.items()
    ]
    formats = ["", "d", "", "", "d", ".1f", ""]
    tables = [
        Table("models", "What was chosen for each action", columns, rows, formats, unfolded=True),
        Table("variables", "Variables", ["Body", "Dimensions", "From"], variables, ["", "d", ""]),
    ]
    return Section("Action models", text, [], tables)


def bootstrapping(scores: Sequence[float]) -> Section | None:
    if not scores:
        return None
    text = (
        "Each round learns from half of the takes, cut by their known order. Its score is how "
        "nearly it then finds that order, and those cuts, unaided in the other half. Round "
        f"{np.argmax(scores)} was kept; round 0 knows the labelled clips only."
    )
    rows = [list(row) for row in enumerate(scores)]
    table = Table("rounds", "Rounds", ["Round", "Score"], rows, ["d", ".1%"], unfolded=True)
    return Section("Bootstrapping", text, [], [table])


def adaptation(votes: Floats, truth: Indices, chosen: int) -> Section | None:
    """`votes` are (levels, takes, emotions), and `truth` is -1 for a take without an emotion."""
    judged = (truth >= 0) & votes[0].any(axis=1)
    if not judged.any():
        return None
    right = votes[:, judged].argmax(axis=2) == truth[judged]
    rows = [[f"M{level}", int(own.sum()), own.mean()] for level, own in enumerate(right)]
    text = (
        f"Over the {counted(int(judged.sum()), 'take')} with an intended emotion, the votes of "
        f"all actions in a take were added. The timelines show M{chosen}.\n\n"
        "The machines may know these actors from their labelled clips, and M1 to M3 read the other "
        "raw takes, so none of this is accuracy on a stranger. M1 to M3 need a like mix of "
        "emotions from every actor."
    )
    columns, formats = ["Level", "Takes right", "Share"], ["", "d", ".1%"]
    table = Table("adaptation", "By level of adaptation", columns, rows, formats, unfolded=True)
    return Section("Emotion of each take", text, [], [table])


def strokes(clips: Mapping[str, Sequence[Channels]]) -> Section | None:
    rows = [
        (
            action,
            kind + 1,
            (a + b) / 2 / len(takes[at].values),
            (b - a) / takes[at].rate,
            len(takes),
        )
        for action, takes in sorted(clips.items())
        for at, a, b, kind in primitives(takes)
    ]
    if not rows:
        return None
    kinds = pd.DataFrame(rows, columns=["Action", "Primitive", "at", "lasts", "clips"])
    groups = kinds.groupby(["Action", "Primitive"])
    usual = groups.median()
    columns = {"In a clip": groups.size() / usual["clips"], "Usual place": usual["at"]}
    frame = pd.DataFrame({**columns, "Usual seconds": usual["lasts"]})
    text = (
        "Clips were cut into strokes at the minima of their motion energy, and each action's "
        "strokes clustered by their shape. A place is how much of the clip has passed."
    )
    table = Table.of("primitives", "Primitives", frame, {"Usual place": ".0%"})
    return Section("Primitives by energy", text, [], [table])


def windows(clips: Sequence[Explored]) -> Section | None:
    rows = [(row, c.emotion, c.actor) for c in clips if c.emotion for row in c.channels.windows()]
    table, emotions = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
    if len(set(emotions)) < 2 or Scaling.usable(table).sum() < 2:
        return None
    shown = np.random.default_rng(0).permutation(len(table))[:_MOST_POINTS]
    points = gaussian.projection(table, emotions)[shown].round(3)
    data = {
        "points": points,
        "kinds": emotions[shown],
        "axes": ["Discriminant 1", "Discriminant 2"],
    }
    text = (
        f"{len(table):,} windows of one second from {counted(len(clips), 'clip')}, described by "
        "the wrists and the head. The plot's axes were fitted to these very windows."
    )
    figure = Figure("discriminants", "scatter", "Windows by emotion. Large marks are means.", data)
    section = Section("Emotion in one second", text, [figure])
    try:
        folds = Folds.of(emotions.tolist(), [row[2] for row in rows])
    except InputError:
        return section
    scores = []
    for shared, diagonal in product((True, False), (False, True)):
        found = probabilities(partial(gaussian.Gaussian, shared, diagonal), table, folds)
        name = f"{'linear' if shared else 'quadratic'}, {'diagonal' if diagonal else 'full'}"
        scores.append([name, *w.cells(intervals.score(folds, found.argmax(axis=1)))])
    caption = f"Gaussian discriminants on unseen actors; chance is {1 / len(folds.classes):.1%}"
    columns, formats = ["Discriminant", *w.SCORE], ["", *[".1%"] * 3]
    section.tables.append(Table("gaussian", caption, columns, scores, formats, unfolded=True))
    return section
