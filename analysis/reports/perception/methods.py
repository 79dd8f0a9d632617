"""Who rated, and the methods paragraph."""

import numpy as np
import pandas as pd

from analysis.perception.intervals import FEWEST_ACTORS, rates
from analysis.perception.ratings import Question
from analysis.reports.model import Section, Table
from analysis.reports.perception.basis import Basis, grouped, long_table, stated
from analysis.reports.wording import counted, listed

COMMONEST = 5


def _demographics(section: Section, raters: pd.DataFrame) -> None:
    rows = []
    for name, column in raters.items():
        given = column.dropna()
        if given.dtype.kind in "if" and len(given):
            spread = f"SD {given.std():.1f}, " * (len(given) > 1)
            section.text += (
                f"{name}: mean {given.mean():.1f} ({spread}{given.min():g} to {given.max():g}). "
            )
        else:
            counts = column.fillna("(not given)").value_counts()
            rows += [
                [name, str(answer), count, count / len(raters)] for answer, count in counts.items()
            ]
    if rows:
        columns, formats = ["Question", "Answer", "Raters", "Share"], ["", "", ",d", ".0%"]
        section.tables.append(Table("demographics", "Demographics", columns, rows, formats))


def _commonest(texts: pd.Series) -> str:
    counts = texts.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return ", ".join(f"{text} ({count})" for text, count in counts.head(COMMONEST).items())


def raters(basis: Basis) -> Section | None:
    section, frame = Section("Raters and their own words", ""), basis.frame
    if basis.raters is not None:
        _demographics(section, basis.raters)
    codes, rows = grouped(frame, "intended")
    for question in basis.given.questions:
        offered = {"“Don't know”": question.dont_know, "“Other”": question.other}
        ticks = pd.DataFrame({name: basis.ratings.ticked(c) for name, c in offered.items() if c})
        if ticks.empty:
            continue
        shares = (f"{name} in {stated(rates(ticks[name], basis.clusters))}" for name in ticks)
        section.text += f"\n\nOn “{question.name}”, raters chose {listed(shares)} of ratings."
        found = rates(ticks, basis.clusters, codes, len(rows))
        table = long_table(found, rows, list(ticks.columns), "Intended", "Answer", "Share")
        section.tables.append(
            Table.of("dont-know-and-other", f"Don't know and other: {question.name}", table, ".1%")
        )
        if question.other_text in frame:
            texts = frame[question.other_text].dropna().astype(str).str.lower().str.strip(" .!")
            texts = texts[texts != ""]
            if len(texts):
                section.text += f" The commonest free labels: {_commonest(texts)}."
                by_row = texts.groupby(np.array([*rows, None])[codes[texts.index]])
                lines = [[row, _commonest(each)] for row, each in by_row]
                section.tables.append(
                    Table("free-labels", "Free labels", ["Intended", "Commonest"], lines, ["", ""])
                )
    return section if section.text or section.tables else None


def _asked(question: Question) -> str:
    count = counted(len(question.columns), "option")
    return {
        "agreement": f"ratings of {count} on five-point agreement scales",
        "single": f"one of {count}",
        "multiple": f"any of {count}",
    }[question.kind] + f" (“{question.name}”)"


def sample(basis: Basis) -> str:
    given = basis.given
    who = (
        counted(given.frame["rater"].nunique(), "rater")
        if given.has("rater")
        else "Unidentified raters"
    )
    ratings, clips = counted(len(given.frame), "rating"), counted(len(basis.clips), "clip")
    return f"{who} gave {ratings} of {clips}"


def methods(basis: Basis) -> Section:
    given, clips = basis.given, basis.clips
    each = given.frame["clip"].value_counts()
    nouns = {"actor": "actor", "intended": "intended emotion", "action": "action"}
    covering = listed(
        counted(clips[c].nunique(), noun) for c, noun in nouns.items() if given.has(c)
    )
    asked = [_asked(question) for question in given.questions if question.kind != "scale"]
    if given.cues:
        asked.append(
            f"{counted(len(given.cues), 'scale')} ({listed(cue.name for cue in given.cues)})"
        )
    spread = (
        f"{each.min()}"
        if each.min() == each.max()
        else f"{each.min()} to {each.max()} (median {each.median():g})"
    )
    text = (
        f"{sample(basis)}"
        f"{covering and f', which cover {covering}'}. Ratings a clip: {spread}. Each rating asked "
        f"for {listed(asked)}. {basis.procedure} {' '.join(basis.remarks)}"
    )
    if repeats := len(basis.ratings.frame) - len(basis.once.frame):
        text += (
            f" {counted(repeats, 'rating')} repeat a rater and clip. They count in means and "
            "rates, whose intervals allow for it; agreement and reliability use each rater's "
            "first answer."
        )
    basis.summary["repeated_pairs"] = repeats
    if given.first:
        text += (
            f" Rating stopped once a clip's label was settled, so only consensus labels use all "
            f"ratings; the rest uses the first {given.first} of each clip."
        )
    if given.label:
        how = "rated it above “undecided”" if given.label.kind == "agreement" else "chose it"
        text += f"\n\nA rating perceived an emotion if the rater {how}. "
        if given.label.kind != "single":
            text += "In hit rates it has one vote, shared equally among the emotions perceived. "
        text += (
            "A rating that perceived none, such as “don't know”, counts as a miss; “don't know” is "
            "left out of means and agreement. A clip's label is the emotion most often perceived, "
            "and a tie counts as a miss. The unbiased hit rate is Wagner's (1993), on the pooled "
            "matrix."
        )
    with_raters = len(basis.clusters.ways) > 1
    sampled = ["raters"] * with_raters + ["clips"] + ["actors"] * basis.clusters.by_actor
    text += (
        f"\n\nIntervals are at 95%, and treat {listed(sampled)} as samples, by cluster-robust "
        "variances with a correction for few clusters. Rates have Wilson intervals at the "
        "effective sample size. An interval is left out where the data cannot give one."
    )
    if with_raters and given.label:
        text += " Intervals on shares of clips take each clip's panel as given."
    if not basis.clusters.by_actor:
        text += f" As fewer than {FEWEST_ACTORS} actors are named, they hold for these actors only."
    if "reference" in basis.summary:
        text += (
            " Regressions are multinomial logistic, on single ratings, with errors clustered alike."
        )
    return Section("Methods", " ".join(filter(None, text.split(" "))))
