"""How many trees are enough (Fourati 9.2)."""

from analysis.learning.clips import Clips
from analysis.learning.scoring import Progress
from analysis.learning.tree_count import tree_count
from analysis.reports.learning import Options
from analysis.reports.learning import wording as w
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.wording import counted


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    found = tree_count(
        clips.table, clips.folds, options.trees, options.repeats, options.seed, progress
    )
    mean, spread = found.out_of_bag.mean(axis=1), found.out_of_bag.std(axis=1, ddof=1)
    at, unseen = found.counts.index(found.chosen), f"Unseen {clips.grouping}s"
    text = (
        f"By the thesis's rule, a forest needs {counted(found.chosen, 'tree')} here: Tukey and "
        f"Kramer's test over {options.repeats} seeds finds no forest of up to "
        f"{found.counts[-1]:,} better out of bag. At that size the balanced accuracy is "
        f"{mean[at]:.1%} out of bag, and {found.unseen[at]:.1%} on {unseen.lower()}.\n\n"
        "The test only compares seeds, which is all that this question needs. More trees cost "
        "time but never overfit."
    )
    data = {
        "x": found.counts,
        "series": [
            {"name": unseen, "values": found.unseen},
            {"name": "Out of bag", "values": mean, "low": mean - spread, "high": mean + spread},
        ],
        "xlabel": "Trees",
        "ylabel": w.SCORE[0],
        "reference": w.chance(clips),
        "percent": True,
    }
    caption = "The band is one standard deviation over seeds. The dashed line is chance."
    rows = [list(row) for row in zip(found.counts, mean, spread, found.unseen, strict=True)]
    columns = ["Trees", "Out of bag", "Standard deviation", unseen]
    table = Table("trees", "Balanced accuracy by size", columns, rows, [",d", *[".1%"] * 3])
    section = Section("Size and score", text, [Figure("trees", "lines", caption, data)], [table])
    return Report("Number of trees", [section], {"trees": found.chosen})
