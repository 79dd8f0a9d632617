"""How far raters agree, and how many the next study needs."""

import numpy as np
import pandas as pd

from analysis.perception import agreement, labels, panels
from analysis.perception.intervals import Clusters, Estimates, means
from analysis.reports.model import Figure, Section, Table
from analysis.reports.perception.basis import Basis, grouped, long_table, stated

WANTED = (0.7, 0.8, 0.9)


def _scales(basis: Basis) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row a scale, and a row for each of its ICCs."""
    once, rows, iccs = basis.once, [], []
    frame, clusters = once.frame, Clusters.of(once.frame)
    questions = [q for q in once.questions if q.kind in ("agreement", "scale")]
    scores = once.numbers(*questions)
    owners = [question for question in questions for _ in question.columns]
    for (name, values), question in zip(scores.items(), owners, strict=True):
        level = "ordinal" if question.ordinal else "interval"
        alpha = agreement.krippendorff(values, frame["clip"], level, clusters)
        icc = agreement.icc(values, frame["clip"], frame.get("rater"), clusters)
        icc = icc.rename("ICC({})".format).set_axis(["Value", "95% from", "95% to"], axis=1)
        iccs.append(icc)
        rows.append(
            {"Scale": name, "Level": level, "Alpha": float(alpha.value)}
            | {"95% from": float(alpha.low), "95% to": float(alpha.high)}
            | icc["Value"].to_dict()
        )
    table = pd.DataFrame(rows)
    if not rows:
        return table, table
    table["Split-half"] = panels.split_half(scores, frame, basis.seed)
    return table, pd.concat(iccs, keys=list(scores.columns), names=["Scale", "Coefficient"])


def _choices(basis: Basis, section: Section) -> None:
    once, rows = basis.once, []
    frame, clusters = once.frame, Clusters.of(once.frame)
    for question in (q for q in once.questions if q.kind != "scale"):
        if question.kind == "single":
            given = frame[next(iter(question.columns.values()))].astype(object)
            given = given.mask(once.ticked(question.other), "(other)")
            alpha = agreement.krippendorff(given, frame["clip"], "nominal", clusters)
            kappa = agreement.fleiss(given, frame["clip"], clusters)
        else:
            seen = labels.perceived(once, question).astype(float)
            seen[once.ticked(question.dont_know)] = np.nan
            alpha = agreement.krippendorff(seen, frame["clip"], "interval", clusters)
            kappa = Estimates.unknown()
        rows.append([question.name, *alpha.cells(), *kappa.cells()])
        if question is once.label:
            basis.summary |= {"krippendorff_alpha": alpha.value.item()}
            basis.summary |= {"fleiss_kappa": kappa.value.item()}
            if np.isnan(alpha.value):
                section.text += "Agreement on emotions is undefined, as the answers do not vary. "
                continue
            section.text += (
                f"On the emotions perceived, Krippendorff's alpha is {stated(alpha, '.3f')}"
            )
            if not np.isnan(kappa.value):
                section.text += f" and Fleiss's kappa is {stated(kappa, '.3f')}"
            section.text += ". "
    if rows:
        columns = ["Question", "Krippendorff's alpha", "95% from", "95% to", "Fleiss's kappa"]
        columns += ["Kappa from", "Kappa to"]
        note = "Nominal. Where several options may be perceived, each counts as a yes or no."
        section.tables.append(
            Table("agreement", "Agreement on options", columns, rows, ["", *[".3f"] * 6], note)
        )


def _cronbach(basis: Basis, section: Section) -> None:
    alphas = basis.alphas.dropna(axis=1, how="all")
    if alphas.empty:
        return
    for task, values in alphas.items():
        section.text += (
            f"\n\nFor “{task}”, Cronbach's alpha per clip has a median of {values.median():.2f}, "
            f"and reaches {agreement.ACCEPTABLE} in {(values >= agreement.ACCEPTABLE).mean():.0%} "
            "of clips."
        )
    codes, rows = grouped(basis.clips, "intended")
    found = means(alphas.reindex(basis.clips.index), Clusters.of(basis.clips), codes, len(rows))
    found = found.within(-np.inf, 1)
    series = [{"name": task} | found.at(slice(None), at) for at, task in enumerate(alphas.columns)]
    data = {
        "labels": rows,
        "series": series,
        "axis": "Cronbach's alpha",
        "reference": agreement.ACCEPTABLE,
    }
    caption = "Mean Cronbach's alpha per clip, with raters as items and scales as cases."
    section.figures.append(Figure("cronbach", "dots", caption, data))
    table = long_table(found, rows, list(alphas.columns), "Intended", "Task", "Mean alpha")
    section.tables.append(Table.of("cronbach", "Cronbach's alpha per clip", table))


def _growth(basis: Basis, scales: pd.DataFrame) -> Section:
    section, once = Section("How many raters are needed", ""), basis.once
    if once.label:
        growth = panels.label_growth(labels.perceived(once, once.label), once.frame, basis.seed)
        growth.columns = pd.Index(["Label is the intended one", "A second panel repeats it"])
        growth = growth.dropna(axis=1, how="all").rename_axis("Raters")
        if len(growth) > 1:
            section.text += (
                "Smaller panels were drawn from each clip's raters. A tie counts as no label, "
                "which is why an even panel can do worse than the odd one before it. "
            )
            series = [{"name": name, "values": values} for name, values in growth.items()]
            data = {
                "x": growth.index,
                "series": series,
                "xlabel": "Raters a clip",
                "ylabel": "Clips",
            }
            data |= {"limits": [0, 1.02], "percent": True}
            caption = "Clips' labels, by the size of the panel."
            section.figures.append(Figure("labels-by-panel", "lines", caption, data))
            section.tables.append(Table.of("labels-by-panel", caption, growth, ".1%"))
    if len(scales) and (usable := scales[scales["ICC(1,1)"] > 0.01].sort_values("ICC(1,1)")).size:
        single, sizes = usable["ICC(1,1)"].to_numpy(), np.arange(1, 41)
        needed = {
            f"For {wanted}": panels.raters_needed(single, wanted).astype(int) for wanted in WANTED
        }
        section.text += (
            f"For a clip's mean to reach a reliability of 0.8 takes {needed['For 0.8'][-1]} raters "
            f"on the most reliable scale ({usable['Scale'].iloc[-1]}) and {needed['For 0.8'][0]} "
            f"on the least ({usable['Scale'].iloc[0]})."
        )
        series = [
            {
                "name": usable["Scale"].iloc[at],
                "values": agreement.spearman_brown(single[at], sizes),
            }
            for at in sorted({0, len(single) // 2, len(single) - 1})
        ]
        data = {"x": sizes, "series": series, "xlabel": "Raters a clip", "ylabel": "Reliability"}
        data |= {"limits": [0, 1.02], "reference": 0.8}
        caption = (
            "Reliability of a clip's mean, projected from ICC(1,1) by Spearman and Brown's formula."
        )
        section.figures.append(Figure("reliability-by-panel", "lines", caption, data))
        table = usable[["Scale", "ICC(1,1)"]].assign(**needed)
        section.tables.append(
            Table.of("raters-needed", "Raters a clip for each reliability", table)
        )
    return section


def reliability(basis: Basis) -> list[Section]:
    section = Section("Agreement and reliability", "")
    if (basis.once.frame["clip"].value_counts() > 1).sum() < 2:
        section.text = "Agreement needs at least two clips with two or more raters each."
        return [section]
    _choices(basis, section)
    scales, iccs = _scales(basis)
    if len(scales):
        known = scales.dropna(subset="Alpha")
        basis.summary["scale_alphas"] = dict(zip(scales["Scale"], scales["Alpha"], strict=True))
        if len(known):
            if not basis.given.label:
                basis.summary["krippendorff_alpha"] = known["Alpha"].mean()
            low, high = (
                known.iloc[at] for at in (known["Alpha"].argmin(), known["Alpha"].argmax())
            )
            section.text += (
                f"On the scales, Krippendorff's alpha runs from {low['Alpha']:.2f} "
                f"({low['Scale']}) to {high['Alpha']:.2f} ({high['Scale']}). That is for single "
                "ratings; a clip's mean has a median reliability, ICC(1,k), of "
                f"{known['ICC(1,k)'].median():.2f}."
            )
        if len(known) < len(scales):
            constant = ", ".join(scales["Scale"][scales["Alpha"].isna()])
            section.text += f" Agreement is undefined where answers do not vary: {constant}."
        note = (
            "Alpha is Krippendorff's. ICC(2) counts raters' different levels as error, and ICC(3) "
            "does not. Split-half is stepped up to the whole panel."
        )
        section.tables += [
            Table.of("reliability", "Reliability of each scale", scales, note=note, unfolded=True),
            Table.of("intraclass-correlations", "The ICCs with their intervals", iccs),
        ]
    _cronbach(basis, section)
    growth = _growth(basis, scales)
    return [section, growth] if growth.text else [section]
