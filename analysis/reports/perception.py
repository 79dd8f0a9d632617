"""What raters saw in a study's clips."""

import pandas as pd

from analysis.perception.confusion import class_scores, confusion
from analysis.perception.labels import NONE, TIE, most_perceived, perceived_shares
from analysis.perception.profiles import mean_profiles
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.sections import confusion_section
from studies.design import Design


def emotion_shares(ratings: pd.DataFrame, design: Design) -> pd.DataFrame:
    scales = design.emotion_scales
    scores = ratings[list(scales.values())].astype(float).set_axis(list(scales), axis=1)
    return perceived_shares(scores, ratings["clip"])


def perception_report(ratings: pd.DataFrame, design: Design, made_up: str) -> Report:
    """`ratings` has `rater`, `clip`, `intended` and the design's columns."""
    shares = emotion_shares(ratings, design)
    intended = ratings.groupby("clip")["intended"].first()
    counts = confusion(intended, most_perceived(shares), [*shares.columns, TIE, NONE])
    scores = class_scores(counts)
    summary = {
        "ratings": len(ratings),
        "raters": int(ratings["rater"].nunique()),
        "clips": len(shares),
        "accuracy": float(scores["hits"].sum() / len(shares)),
        "balanced_accuracy": float(scores["recall"].mean()),
    }
    text = (
        "{raters:,} raters gave {ratings:,} ratings of {clips:,} clips. The emotion most often "
        "perceived was the intended one for {accuracy:.0%} of the clips ({balanced_accuracy:.0%} "
        "with each emotion weighted alike). A rater perceives an emotion by rating it above "
        "“undecided”; “I don't know” perceives none. Ties count as misses, and no clip is "
        "filtered out."
    ).format(**summary)
    sections = [confusion_section("Recognition by raters", text, counts, "Perceived")]
    return Report("Perception report", [*sections, _profiles(ratings, design)], summary, made_up)


def _profiles(ratings: pd.DataFrame, design: Design) -> Section:
    cues = design.cues
    answers = ratings[[cue.key for cue in cues]].astype(float)
    means = mean_profiles(answers, ratings["clip"], ratings["intended"])
    panels = [
        {"title": c.prompt, "series": [{"values": means[c.key]}], "limits": [1, 5]} for c in cues
    ]
    data = {"labels": list(means.index), "panels": panels}
    return Section(
        "Body cue profiles",
        "How raters described the movement of each intended emotion. Each clip counts alike.",
        [Figure("cues", "panels", "Mean rating of each body cue, by intended emotion.", data)],
        [Table.of("cues", "Mean cue ratings", means)],
    )
