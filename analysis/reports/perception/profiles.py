"""Mean answers by intended emotion, and between pools and conditions (Fourati 8.4, 8.5, 8.7)."""

from itertools import combinations

import numpy as np
import pandas as pd

from analysis.perception import labels
from analysis.perception.agreement import correlations
from analysis.perception.intervals import adjusted, difference, means, rates
from analysis.perception.ratings import Question
from analysis.reports.model import Figure, Section, Table
from analysis.reports.perception.basis import MOST_DRAWN, Basis, grouped, long_table
from analysis.reports.wording import counted, listed

MOST_LEVELS = 12  # of a condition whose pairs are all tested


def _add_means(section: Section, basis: Basis, name: str, questions: list[Question]) -> None:
    codes, rows = grouped(basis.frame, "intended")
    scores = basis.ratings.numbers(*questions)
    found = means(scores, basis.clusters, codes, len(rows))
    owners = [question for question in questions for _ in question.columns]
    panels = [
        {"title": title, "series": [found.at(slice(None), at)], "limits": q.limits, "ends": q.ends}
        for at, (title, q) in enumerate(zip(scores.columns, owners, strict=True))
    ]
    caption = "Mean rating on each scale, by intended emotion, with 95% intervals."
    data = {"labels": rows, "panels": panels[:MOST_DRAWN]}
    section.figures.append(Figure(name, "panels", caption, data))
    table = long_table(found, rows, list(scores.columns), "Intended", "Scale", "Mean")
    section.tables.append(Table.of(name, "Mean ratings", table, unfolded=len(table) <= 12))
    if questions[0].kind == "scale":
        by_emotion = pd.DataFrame(found.value, rows, scores.columns).dropna(axis=1, how="all")
        basis.summary["means"] = by_emotion.to_dict()
        extremes = [
            f"{scale} is highest for {each.idxmax()} ({each.max():.1f}) and lowest for "
            f"{each.idxmin()} ({each.min():.1f})."
            for scale, each in list(by_emotion.items())[:8]
            if each.max() > each.min()
        ]
        section.text += " ".join(text[0].upper() + text[1:] for text in extremes)


def cue_profiles(basis: Basis) -> Section | None:
    cues = basis.given.cues
    if not cues:
        return None
    section = Section("Body cue profiles" if basis.given.label else "Rating profiles", "")
    _add_means(section, basis, "cue-profiles", cues)
    return section


def option_profiles(basis: Basis) -> Section | None:
    """A single choice of emotion has its profile already, as the matrix of single ratings."""
    section = Section("Perception profiles", "A rating may perceive several options, or none.")
    codes, rows = grouped(basis.frame, "intended")
    for question in basis.given.questions:
        covered = question is basis.given.label and question.kind == "single" and basis.scored
        if question.kind == "scale" or covered:
            continue
        seen = labels.perceived(basis.ratings, question)
        found = rates(seen, basis.clusters, codes, len(rows))
        data = {"rows": rows, "columns": question.options, "values": 100 * found.value}
        data |= {"limits": [0, 100], "spec": ".0f", "xlabel": "Perceived", "ylabel": "Intended"}
        caption = f"“{question.name}”: per cent of ratings that perceived each option."
        section.figures.append(Figure("perception-profiles", "heatmap", caption, data))
        table = long_table(found, rows, question.options, "Intended", "Option", "Share")
        section.tables.append(Table.of("perception-profiles", caption, table, ".1%"))
        if question.kind == "agreement":
            _add_means(section, basis, "rating-profiles", [question])
    return section if section.figures else None


def contrasts(basis: Basis) -> Section | None:
    frame, answers = basis.frame, basis.answers(basis.ratings)
    if basis.scored:
        answers.insert(0, "Hit rate", basis.hits, allow_duplicates=True)
    shown = frame["source" if "source" in frame else "clip"]
    section, parts, texts = Section("Pools and conditions", ""), [], []
    for name, column in basis.given.factors.items():
        codes, levels = grouped(frame, column)
        if len(levels) > MOST_LEVELS:
            texts.append(f"{name} has {len(levels):,} levels, too many to compare in pairs.")
        if not 1 < len(levels) <= MOST_LEVELS:
            continue
        for first, second in combinations(range(len(levels)), 2):
            common = shown.isin(shown[codes == first]) & shown.isin(shown[codes == second])
            side = np.select([codes == first, codes == second], [0, 1], -1)
            side = np.where(common, side, -1) if common.any() else side
            found, each = (
                difference(answers, basis.clusters, side),
                means(answers, basis.clusters, side, 2),
            )
            pair = {"Factor": name, "A": levels[first], "B": levels[second]}
            values = {
                "Mean of A": each.value[0],
                "Mean of B": each.value[1],
                "B - A": found.value[0],
            }
            ends = {"95% from": found.low[0], "95% to": found.high[0], "p": found.p[0]}
            parts.append(pd.DataFrame({**pair, "Answer": answers.columns, **values, **ends}))
            if name == "Pool" and common.any():
                a, b = (answers[side == s].groupby(shown[side == s]).mean() for s in (0, 1))
                alike = pd.Series(correlations(a.to_numpy(), b.to_numpy())).median()
                texts += [
                    f"On the {counted(len(a), 'clip')} that {levels[first]} and {levels[second]} "
                    f"both rated, their mean answers correlate at a median r of {alike:.2f}."
                ] * bool(alike == alike)
        if basis.scored:
            emotion, rows = grouped(frame, "intended")
            series = [
                {"name": level}
                | rates(basis.hits.where(codes == at), basis.clusters, emotion, len(rows)).at(
                    slice(None), 0
                )
                for at, level in enumerate(levels)
            ]
            data = {
                "labels": rows,
                "series": series,
                "axis": "Hit rate",
                "limits": [0, 1],
                "percent": True,
            }
            caption = f"Hit rate by {name.lower()}, with 95% intervals."
            section.figures.append(Figure(f"hit-rate-by-{name}", "dots", caption, data))
    if parts:
        table = pd.concat(parts, ignore_index=True)
        table["Holm's p"] = adjusted(table["p"].to_numpy())
        real = table[table["Holm's p"] < 0.05].sort_values("p")
        named = [f"{r[3]} ({r[2]} less {r[1]}: {r[6]:+.2f})" for r in real.to_numpy()[:5]]
        texts.append(
            f"Of {counted(int(table['p'].notna().sum()), 'contrast')} that could be tested, "
            f"{len(real) or 'none'} reach p < 0.05 after Holm's correction"
            + (
                f", led by {listed(named)}."
                if named
                else ". That does not show that they are equal."
            )
        )
        note = "Two levels are compared on the clips that both have, if they share any."
        formats = {"p": "p", "Holm's p": "p"}
        section.tables.append(Table.of("contrasts", "Contrasts", table, formats, note))
    section.text = " ".join(texts)
    return section if texts else None
