"""Regressions, classification from cues, and features against ratings (Fourati 8.4 to 11.1.2)."""

import numpy as np
import pandas as pd

from analysis.learning.forest import score_forest
from analysis.perception import agreement, classification, tracking
from analysis.perception.confusion import confusion, named_confusions
from analysis.perception.intervals import Clusters, adjusted, means, rates
from analysis.perception.labels import NONE, TIE
from analysis.perception.regression import Unanswerable, multinomial
from analysis.reports.model import Figure, Section, Table
from analysis.reports.perception.basis import MOST_DRAWN, Basis, grouped, long_table, stated
from analysis.reports.sections import confusion_figure
from analysis.reports.wording import listed
from labs.errors import InputError

TREES = 500


def regressions(basis: Basis) -> Section | None:
    ratings, (_, emotions) = basis.ratings, grouped(basis.frame, "intended")
    tasks = {"emotion ratings": [q for q in [ratings.label] if q and q.kind == "agreement"]}
    tasks["cues" if ratings.label else "scales"] = ratings.cues
    if len(emotions) < 2 or not any(tasks.values()):
        return None
    wanted = (basis.reference or "neutral").casefold()
    reference = next((name for name in emotions if name.casefold() == wanted), emotions[0])
    basis.summary["reference"] = reference
    section = Section(
        "Regressions",
        f"A slope is the change in the log odds that a clip was meant as an emotion rather than as "
        f"{reference}, for one point on a scale, with the other scales held.",
    )
    for task, questions in ((task, each) for task, each in tasks.items() if each):
        try:
            fit = multinomial(
                ratings.numbers(*questions), basis.frame["intended"], reference, basis.clusters
            )
        except Unanswerable as reason:
            section.text += f"\n\nThere is no regression on the {task}. {reason}"
            continue
        holm = adjusted(fit.slopes.p)
        section.text += (
            f"\n\nOn the {task} ({fit.rows:,} ratings), {(holm < 0.05).sum()} of {holm.size} "
            "slopes differ from zero after Holm's correction."
            + f" Left out, as they never vary: {listed(fit.constant)}."
            * bool(fit.constant)
        )
        spec = ".2f" if np.abs(fit.slopes.value).max() > 0.2 else ".3f"
        data = {"rows": fit.classes, "columns": fit.predictors, "values": fit.slopes.value}
        data |= {"diverging": True, "bold": holm < 0.05, "spec": spec, "ylabel": "Intended"}
        caption = f"Slopes of the {task}, against {reference}. Bold: Holm's p < 0.05."
        section.figures.append(Figure(f"regression-on-{task}", "heatmap", caption, data))
        table = long_table(fit.slopes, fit.classes, fit.predictors, "Intended", "Scale", "Slope")
        table = table.assign(
            **{"Odds ratio": np.exp(table["Slope"]), "df": fit.slopes.freedom.ravel()}
        )
        table = table.assign(**{"p": fit.slopes.p.ravel(), "Holm's p": holm.ravel()})
        formats = dict.fromkeys(table.columns, ".3f") | {"df": ".1f", "p": "p", "Holm's p": "p"}
        section.tables.append(
            Table.of(f"regression-on-{task}", f"Regression on the {task}", table, formats)
        )
    return section


def _merged(basis: Basis, targets: dict[str, pd.Series]) -> dict[str, pd.Series]:
    merges = basis.merge
    if not merges and basis.scored:
        merges = classification.merges_of(named_confusions(basis.counts, basis.label.options))
    names = {label.casefold(): " + ".join(group) for group in merges for label in group}
    title = ", ".join(dict.fromkeys(names.values()))
    return {
        f"{target}, merging {title}": values.map(lambda label: names.get(label.casefold(), label))
        for target, values in targets.items()
        if merges
    }


def from_cues(basis: Basis) -> Section | None:
    ratings, clips = basis.ratings, basis.clips
    if not ratings.cues or not ratings.has("intended"):
        return None
    answers = ratings.numbers(*ratings.cues)
    cues = answers.groupby(basis.frame["clip"].to_numpy()).mean()
    fold, apart = classification.folds_of(clips, basis.seed)
    targets = {"Intended": clips["intended"].dropna()}
    if ratings.label:
        targets["Perceived"] = clips["perceived"][~clips["perceived"].isin([TIE, NONE])]
    section, rows = (
        Section("Classification from " + ("cues" if ratings.label else "the scales"), ""),
        [],
    )
    for target, truth in (targets | _merged(basis, targets)).items():
        kept, each = clips.index.isin(truth.index), basis.frame["clip"].map(truth).dropna()
        try:
            predicted = classification.held_out_labels(cues[kept], truth, fold[kept])
            single, _ = classification.thesis_accuracy(answers.loc[each.index], each, basis.seed)
        except Unanswerable as reason:
            section.text += f" {target}: {reason}"
            continue
        right = predicted == truth
        found = rates(right, Clusters.of(clips[kept]))
        balanced = right.groupby(truth).mean().mean()
        rows.append([target, len(truth), *found.cells(), balanced, 1 / truth.nunique(), single])
        if target == "Intended":
            clips["by_cues"] = right.astype(float)
            section.text = (
                f"From a clip's mean ratings, a multinomial model that never saw its {apart} names "
                f"the intended emotion of {stated(found)} of clips. Chance is "
                f"{1 / truth.nunique():.1%}."
            )
            counts = confusion(truth, predicted, sorted(set(truth)))
            section.figures.append(confusion_figure("confusion-of-cues", counts, "Predicted"))
    if rows:
        columns = [
            "Emotion",
            "Clips",
            "Accuracy",
            "95% from",
            "95% to",
            "Balanced",
            "Its chance",
            "Fourati's way",
        ]
        note = (
            "Fourati classifies single ratings in three random folds, so the same clips and actors "
            "are on both sides. Unless chosen, the merged pairs are those that raters confused "
            "most."
        )
        formats = ["", ",d", *[".1%"] * 6]
        section.tables.append(
            Table("classification", "Accuracy", columns, rows, formats, note, True)
        )
    return section


def side_by_side(basis: Basis) -> Section | None:
    clips = basis.clips
    if basis.features is None or not basis.given.has("intended"):
        return None
    title = "People and machines on the same clips"
    clips = clips[clips.index.isin(basis.features.index) & clips["intended"].notna()]
    if clips["actor"].nunique() < 2:
        return Section(title, "A forest needs rated clips of two or more named actors.")
    try:
        table = basis.features.loc[clips.index].to_numpy()
        groups = clips["actor"].fillna("").tolist()
        score = score_forest(
            table, clips["intended"].tolist(), groups, trees=TREES, seed=basis.seed, bagged=False
        )
    except InputError as reason:
        return Section(title, str(reason))
    judges = {"right": "Raters", "by_cues": "Cue model", "forest": "Forest"}
    clips = clips.assign(forest=(clips["intended"] == score.predicted).astype(float))
    right = clips[[column for column in judges if column in clips]].rename(columns=judges)
    clips, right = clips[right.notna().all(axis=1)], right.dropna()
    if clips.empty:
        return None
    clusters, names = Clusters.of(clips), list(right.columns)
    overall = (f"{name.lower()} {stated(rates(right[name], clusters))}" for name in names)
    section = Section(
        title,
        f"Clips named rightly, of the same {len(clips):,}: {listed(overall)}. The models learnt "
        "from the rated clips of other actors only; the forest had the features of the motion as "
        "shown.",
    )
    for column in ("intended", "action"):
        codes, rows = grouped(clips, column)
        found = rates(right, clusters, codes, len(rows))
        caption = f"Clips named rightly, by {column.replace('intended', 'emotion')}"
        if column == "intended":
            series = [{"name": name} | found.at(slice(None), at) for at, name in enumerate(names)]
            data = {
                "labels": rows,
                "series": series,
                "axis": "Recall",
                "limits": [0, 1],
                "percent": True,
            }
            section.figures.append(
                Figure("side-by-side", "dots", f"{caption}, with 95% intervals.", data)
            )
        each = long_table(found, rows, names, column.capitalize(), "Judge", "Recall")
        section.tables.append(Table.of(f"side-by-side-{column}", caption, each, ".1%"))
    return section


def features(basis: Basis) -> Section | None:
    if basis.features is None:
        return None
    section, frame = Section("Features against ratings", ""), basis.frame
    measured, answers = basis.features, basis.answers(basis.ratings)
    rated = answers.groupby(frame["clip"].to_numpy()).mean().loc[measured.index]
    rated, clips = rated.loc[:, rated.nunique() > 1], basis.clips.loc[measured.index]
    if len(measured) < tracking.FEWEST_CLIPS or rated.empty:
        section.text = (
            f"This needs {tracking.FEWEST_CLIPS} rated clips with motion, whose ratings differ."
        )
        return section
    clusters = Clusters.of(clips)
    pairs = tracking.feature_correlations(measured, rated, clusters)
    if pairs.empty:
        section.text = "No feature varies between these clips."
        return section
    pairs = pairs.sort_values("rho", key=abs, ascending=False, kind="stable")
    best = (
        pairs.drop_duplicates("rated")
        .set_index("rated")
        .reindex(rated.columns)
        .dropna(subset="rho")
    )
    fold, apart = classification.folds_of(clips, basis.seed)
    fit = tracking.held_out_fit(measured, rated, fold)[best.index]
    shown = frame["clip"].isin(measured.index)
    ceiling = [
        agreement.icc(answers[name][shown], frame["clip"][shown])["value"]["1,k"]
        for name in best.index
    ]
    real = pairs[pairs["q"] < 0.05]
    section.text = (
        f"Of {len(pairs):,} correlations between features of the motion as shown and clips' mean "
        f"answers, {len(real):,} pass a false discovery rate of 5%. On {apart}s that it never saw, "
        f"a ridge regression on all features predicts {fit.idxmax()} best, with an R² of "
        f"{fit.max():.2f}."
    )
    series = [{"name": "Predicted from features", "values": fit.clip(lower=0)}]
    series.append({"name": "The raters' ceiling", "values": pd.Series(ceiling).clip(lower=0)})
    data = {"labels": best.index, "series": series, "axis": "Share of variance", "limits": [0, 1]}
    caption = "Held-out R² beside the reliability of clips' means, ICC(1,k). Below 0 is drawn at 0."
    section.figures.append(Figure("predicted-ratings", "dots", caption, data))
    codes, rows = grouped(clips, "intended")
    panels = []
    for cue in [q.name for q in basis.given.cues if q.name in best.index][:MOST_DRAWN]:
        feature, sign = str(best["feature"][cue]), np.sign(best["rho"][cue])
        both = pd.DataFrame({"Rated": rated[cue], "Measured": sign * measured[feature]})
        found = means((both - both.mean()) / both.std(), clusters, codes, len(rows))
        lines = [{"name": name} | found.at(slice(None), at) for at, name in enumerate(both.columns)]
        panels.append(
            {"title": f"{cue} | {'-' * int(sign < 0)}{feature}", "series": lines, "reference": 0}
        )
    if panels:
        caption = (
            "Each rated cue beside the feature that tracks it best, in standard deviations, by "
            "intended emotion. A minus sign marks a feature that is turned round."
        )
        section.figures.append(
            Figure("rated-and-measured", "panels", caption, {"labels": rows, "panels": panels})
        )
    table = best[["feature", "rho", "q"]].assign(**{"Held-out R²": fit}).assign(Ceiling=ceiling)
    table = table.rename(columns={"feature": "Closest feature"}).rename_axis("Answer")
    pairs = pairs.rename(
        columns={"rated": "Answer", "feature": "Feature", "low": "95% from", "high": "95% to"}
    )
    section.tables += [
        Table.of("best-features", "What tracks each answer", table, {"q": "p"}, unfolded=True),
        Table.of("feature-correlations", "All Spearman correlations", pairs, {"p": "p", "q": "p"}),
    ]
    return section
