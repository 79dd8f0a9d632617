"""How often the intended emotion was perceived (Fourati 8.4 and 9.4.1)."""

import numpy as np
import pandas as pd

from analysis.perception import labels
from analysis.perception.agreement import ACCEPTABLE
from analysis.perception.confusion import (
    class_scores,
    named_confusions,
    unbiased_hit_rates,
    unbiased_influences,
)
from analysis.perception.intervals import Clusters, Estimates, rates
from analysis.reports.model import Figure, Section, Table
from analysis.reports.perception.basis import (
    MOST_DRAWN,
    Basis,
    grouped,
    interval,
    long_table,
    stated,
)
from analysis.reports.sections import confusion_figure
from analysis.reports.wording import counted, listed

MOST_NAMED = 4


def _accuracy(clips: pd.DataFrame) -> Estimates:
    return rates(clips["right"], Clusters.of(clips))


def by_clip(basis: Basis) -> Section | None:
    if not basis.scored:
        return None
    clips, counts = basis.clips.dropna(subset="right"), basis.counts
    scores, accuracy = class_scores(counts), _accuracy(clips)
    balanced, chance = float(scores["recall"].mean()), 1 / len(basis.label.options)
    basis.summary |= {"accuracy": accuracy.value.item(), "balanced_accuracy": balanced}
    text = (
        f"The emotion most often perceived was the intended one for {accuracy.value.item():.0%} of "
        f"the clips{interval(accuracy, '.0%')}. With each emotion weighted alike that is "
        f"{balanced:.0%}, where chance is {chance:.1%}. No clip is filtered out, and ties "
        f"({counts[labels.TIE].sum():,}) count as misses."
    )
    if left := len(basis.clips) - len(clips):
        text += f" Not scored: {counted(left, 'clip')} with no intended emotion among the options."
    confused = named_confusions(counts, basis.label.options)
    named = [
        f"{row.intended} as {row.given} ({row.share:.0%}; {row.kind})"
        for row in confused.head(MOST_NAMED).itertuples()
    ]
    if named:
        text += f"\n\nThe main confusions: {listed(named)}."
    figure = confusion_figure("confusion", counts, "Perceived")
    if basis.playable:
        cells = clips.groupby(["intended", "perceived"])["clip"].agg(list).to_dict()
        figure.stimuli = [[cells.get((row, c), []) for c in counts.columns] for row in counts.index]
    codes = counts.index.get_indexer(pd.Index(clips["intended"]))
    recall = rates(clips["right"], Clusters.of(clips), codes, len(counts))
    scores.insert(3, "95% from", recall.low[:, 0])
    scores.insert(4, "95% to", recall.high[:, 0])
    named_as = counts.index.get_indexer(pd.Index(clips["perceived"]))
    precision = rates(clips["right"], Clusters.of(clips), named_as, len(counts))
    scores["precision from"], scores["precision to"] = precision.low[:, 0], precision.high[:, 0]
    scores = scores.rename(columns=str.capitalize).rename_axis("Intended")
    confused.columns = pd.Index(["Intended", "Perceived as", "Share", "The other way", "Kind"])
    rule = (
        f"A confusion takes more of an emotion's clips than chance ({chance:.0%}). It is strong if "
        "it takes more than the emotion itself, and two-way if the reverse is a confusion too."
    )
    tables = [
        Table.of("recall-and-precision", "Recall and precision", scores, ".1%"),
        Table.of("confusion", "The matrix in clips", counts.rename_axis("Intended")),
        *([Table.of("confusions", "Confusions", confused, ".0%", rule)] if named else []),
    ]
    return Section("Recognition by raters", text, [figure], tables)


def by_rating(basis: Basis) -> Section | None:
    if not basis.scored:
        return None
    frame, kept = basis.frame, basis.hits.notna()
    votes, intended = labels.votes(basis.seen)[kept], frame["intended"][kept]
    counts = votes.groupby(intended.to_numpy()).sum()
    counts = counts.reindex(basis.counts.index)
    if not counts[labels.NONE].any():
        counts = counts.drop(columns=labels.NONE)
    codes, names = counts.index.get_indexer(pd.Index(frame["intended"])), list(counts.index)
    overall, each = (
        rates(basis.hits, basis.clusters),
        rates(basis.hits, basis.clusters, codes, len(names)),
    )
    unbiased, chance = unbiased_hit_rates(counts), 1 / len(basis.label.options)
    pulls, among = (
        unbiased_influences(votes[names], intended),
        basis.clusters.where(kept.to_numpy()),
    )
    fair, average = rates(pulls, among), rates(pulls.mean(axis=1), among)
    basis.summary |= {
        "hit_rate": overall.value.item(),
        "hit_rate_interval": [overall.low.item(), overall.high.item()],
        "unbiased_hit_rate": unbiased["unbiased"].mean(),
    }
    text = (
        f"The hit rate of single ratings is {stated(overall)}, where chance is {chance:.1%}. The "
        "unbiased hit rate, which gives no credit for overusing an answer, averages "
        f"{stated(average)} against a chance level of "
        f"{unbiased['chance'].mean():.1%}."
    )
    if unsure := [name for name, low in zip(names, each.low[:, 0], strict=True) if low <= chance]:
        text += f" The interval does not lie above chance for {listed(unsure)}."
    if basis.label.kind != "single":
        included = rates(labels.at_intended(basis.seen, frame["intended"]), basis.clusters)
        text += (
            f"\n\nA rating perceived {basis.seen.sum(axis=1).mean():.2f} emotions on average, and "
            f"shares its vote among them. The intended one was among them in {stated(included)}."
        )
    table = pd.DataFrame(
        {
            "Ratings": np.bincount(codes[codes >= 0], minlength=len(names)),
            "Hit rate": each.value[:, 0],
            "95% from": each.low[:, 0],
            "95% to": each.high[:, 0],
            "Unbiased hit rate": unbiased["unbiased"],
            "Unbiased from": fair.low[0],
            "Unbiased to": fair.high[0],
            "Its chance level": unbiased["chance"],
        }
    ).rename_axis("Intended")
    data = {"labels": names, "series": [each.at(slice(None), 0)], "axis": "Hit rate"}
    data |= {"limits": [0, 1], "reference": chance, "percent": True}  # type: ignore[dict-item]
    figures = [
        confusion_figure("confusion-of-ratings", counts, "Perceived", "ratings"),
        Figure("hit-rates", "dots", "Hit rates with 95% intervals. The dashes mark chance.", data),
    ]
    tables = [
        Table.of("hit-rates", "Hit rates", table, ".1%", unfolded=True),
        Table.of("votes", "The matrix in votes", counts.rename_axis("Intended"), ".1f"),
    ]
    return Section("Single ratings", text, figures, tables)


def by_action_and_actor(basis: Basis) -> Section | None:
    if not basis.scored:
        return None
    section, clips = Section("", ""), basis.clips.dropna(subset="right")
    for column in ("action", "actor"):
        codes, names = grouped(basis.frame, column)
        if len(names) < 2:
            continue
        heading = column.capitalize()
        found = rates(basis.hits, Clusters.of(basis.frame, column != "actor"), codes, len(names))
        table = long_table(found, names, [""], heading, "", "Hit rate").droplevel(1)
        rate = table["Hit rate"]
        table["Clips recognised"] = clips["right"].groupby(clips[column].astype(str)).mean()
        recall = clips.pivot_table("right", column, "intended")
        if recall.empty:
            continue
        section.title += f" and {column}" if section.title else f"By {column}"
        section.text += (
            f"By {column}, the hit rate runs from {rate.min():.0%} ({rate.idxmin()}) to "
            f"{rate.max():.0%} ({rate.idxmax()}). "
        )
        if len(recall) <= 2 * MOST_DRAWN:
            data = {
                "rows": list(recall.index),
                "columns": list(recall.columns),
                "values": 100 * recall.to_numpy(),
                "limits": [0, 100],
                "spec": ".0f",
                "xlabel": "Intended",
                "ylabel": heading,
            }
            caption = f"Per cent of clips recognised, by {column}."
            section.figures.append(Figure(f"recall-by-{column}", "heatmap", caption, data))
        matrices = pd.crosstab([clips[column], clips["intended"]], clips["perceived"])
        matrices = matrices.reindex(columns=basis.choices, fill_value=0)
        level, intended = (matrices.index.get_level_values(at) for at in (0, 1))
        hits = labels.at_intended(matrices, intended.to_series())
        given = labels.at_intended(matrices.groupby(level).transform("sum"), intended.to_series())
        matrices = matrices.assign(Recall=hits / matrices.sum(axis=1), Precision=hits / given)
        matrices = matrices.rename_axis([heading, "Intended"])
        section.tables += [
            Table.of(f"hit-rate-by-{column}", f"Hit rate by {column}", table, ".1%"),
            Table.of(
                f"confusion-by-{column}", f"Each {column}'s matrix, in clips", matrices, ".0%"
            ),
        ]
    return section if section.tables else None


def other_views(basis: Basis) -> Section | None:
    """Would other choices of data have changed the result?"""
    if not basis.scored:
        return None
    views, text, figures = {"As reported": basis}, "", []
    if basis.with_excluded and len(basis.with_excluded.frame) > len(basis.given.frame):
        views["With the excluded raters"] = Basis(basis.with_excluded)
    if basis.label.name in basis.alphas:
        passed = basis.alphas.index[basis.alphas[basis.label.name] >= ACCEPTABLE]
        filtered = Basis(basis.given.where(basis.given.frame["clip"].isin(passed)))
        text = (
            f"Fourati keeps only clips whose Cronbach's alpha reaches {ACCEPTABLE}, here "
            f"{len(passed):,} of {len(basis.clips):,}. That filter mostly measures the size of the "
            "panel and drops misrecognised clips, so it flatters the rates."
        )
        if filtered.scored:
            views[f"Clips with alpha of {ACCEPTABLE} or more"] = filtered
            figures = [confusion_figure("confusion-filtered", filtered.counts, "Perceived")]
            figures[0].caption += " Only the clips that pass the filter."
    if len(views) == 1 and not text:
        return None
    rows = []
    for name, view in views.items():
        both = rates(view.hits, view.clusters), _accuracy(view.clips)
        ends = [end for each in both for end in each.cells()]
        rows.append([name, len(view.frame), len(view.clips), *ends])
    columns = ["Data", "Ratings", "Clips", "Hit rate", "95% from", "95% to", "Clips recognised"]
    formats = ["", ",d", ",d", *[".1%"] * 6]
    table = Table(
        "other-views", "Rates by choice of data", [*columns, *columns[4:6]], rows, formats
    )
    table.unfolded = True
    return Section("With other choices of data", text, figures, [table])


def each_clip(basis: Basis) -> Section:
    clips, ratings = basis.clips, basis.ratings
    table = clips.drop(columns=["source", "right"], errors="ignore").rename(columns=str.capitalize)
    text = "Each clip's mean answers."
    if basis.given.label:
        text = (
            "A clip's soft label is the share of its ratings that perceived each emotion, and its "
            "consensus is the emotion most often perceived. Confidence is the probability that the "
            "consensus would also lead among endless raters."
        )
    if basis.scored:
        table["Validates"] = clips["right"] == 1
        sure = int((table["Validates"] & (clips["confidence"] >= 0.95)).sum())
        text += (
            f" The consensus validates the intended emotion of {table['Validates'].sum():,} of "
            f"{len(clips):,} clips, {sure:,} of them with a confidence of 0.95 or more."
        )
    means = basis.answers(ratings).groupby(ratings.frame["clip"].to_numpy()).mean()
    table = pd.concat([table, means, basis.alphas.add_prefix("Cronbach's alpha: ")], axis=1)
    return Section("Each clip", text, [], [Table.of("clips", "Clips", table, {"Clip": ""})])
