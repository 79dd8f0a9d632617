"""A pruned decision tree, as rules (Fourati 11.2)."""

import numpy as np

from analysis.features.sets import Feature
from analysis.learning import intervals
from analysis.learning.clips import EVERY_ACTION, Clips
from analysis.learning.rules import FEATURES, MOST_RULES, Rules, find_rules
from analysis.learning.scoring import Progress, Steps
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Report, Section, Table
from analysis.reports.wording import listed

STAGES = ("Full tree", "Pruned by level", "Weak leaves merged", "Pruned by level again")


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    groups, reasons = clips.parts(options.action_groups)
    parts = {EVERY_ACTION: clips, **groups}
    steps, sections, summary = Steps(len(parts), progress), [], {}
    for name, part in parts.items():
        found = find_rules(part.table, part.folds, options.trees, options.seed, steps.part())
        sections.append(_section(name, part, found))
        summary[name] = len(sections[-1].tables[0].rows)
    sections[0].text += (
        f"\n\nThe tree is grown on the {FEATURES} most important features, with every emotion "
        "weighted alike and medians for unknown values. Each of the three pruning steps keeps the "
        f"smallest tree within one standard error of the best on unseen {clips.grouping}s; the "
        f"last leaves {MOST_RULES} rules an emotion at most, on average. "
        f"A single tree changes much with its data.{w.passed_over(reasons)}"
    )
    return Report("Decision rules", sections, {"rules": summary})


def condition(feature: Feature, low: float, high: float) -> str:
    if np.isfinite(low) and np.isfinite(high):
        return f"{low:.3g} < {feature.name} ≤ {high:.3g}"
    return f"{feature.name} > {low:.3g}" if np.isfinite(low) else f"{feature.name} ≤ {high:.3g}"


def _section(name: str, clips: Clips, found: Rules) -> Section:
    folds, unit, features = clips.folds, clips.grouping, clips.features
    sizes = np.bincount(folds.truth)
    rows = [
        [
            folds.classes[rule.label],
            " and ".join(condition(features[at], *ends) for at, ends in rule.bounds.items()),
            *(rule.clips, rule.right / rule.clips, rule.right / sizes[rule.label], rule.groups),
        ]
        for rule in found.rules
        if rule.bounds
    ]
    columns = ["Emotion", "If", "Clips", "Right", "Covered", f"{unit.capitalize()}s"]
    note = (
        "Counted on the clips that the tree learnt from: those that meet the conditions, the share "
        f"of them that has the emotion, the share of the emotion's clips that this is, and the "
        f"{unit}s that those come from."
    )
    used = [features[at] for at in sorted({at for rule in found.rules for at in rule.bounds})]
    glossary = [[each.name, each.unit, each.definition] for each in used]
    tables = [
        Table(f"rules-{name}", "Rules", columns, rows, ["", "", ",d", ".0%", ".0%", ",d"], note),
        Table(f"features-{name}", "Features", ["Name", "Unit", "Definition"], glossary, [""] * 3),
    ]
    tables[0].unfolded = bool(rows)
    text = f"Pruning takes the tree from {found.leaves[0]:,} leaves to {len(rows):,} rules."
    if not rows:
        text = f"No rule survives pruning: on unseen {unit}s, none clearly beats a guess."
    elif lacking := sorted(set(folds.classes) - {row[0] for row in rows}):
        text += f" None is left for {listed(lacking)}."
    section = Section(f"{name[0].upper()}{name[1:]}", text, [], tables)
    if found.predicted is None:
        section.text += f" Scoring the rules would need a third {unit}."
        return section
    scores = [intervals.score(folds, each) for each in found.predicted]
    section.text += (
        f" Rules made in the same way without the {unit} that they judge have a balanced accuracy "
        f"of {w.share(scores[-1])}, where chance is {w.chance(clips):.1%}."
    )
    section.text += w.unless_above_chance(scores[-1], clips, "these rules") * bool(rows)
    stages = [[a, b, *w.cells(c)] for a, b, c in zip(STAGES, found.leaves, scores, strict=True)]
    labels = [f"{stage} ({leaves:,})" for stage, leaves in zip(STAGES, found.leaves, strict=True)]
    figure = w.scores_figure(name, clips, labels, [w.series("", scores)], w.chance(clips))
    figure.caption += " The leaves are in brackets."
    section.figures.append(figure)
    columns, formats = ["Step", "Leaves", *w.SCORE], ["", ",d", *[".1%"] * 3]
    tables.append(Table(f"pruning-{name}", "Each pruning step", columns, stages, formats))
    return section
