"""The clips on their principal components (Fourati 6.3)."""

import numpy as np
import pandas as pd

from analysis.learning.clips import Clips
from analysis.learning.describing import components, variance_between
from analysis.learning.scoring import Progress
from analysis.reports.learning import Options
from analysis.reports.model import Figure, Report, Section, Table
from analysis.reports.wording import listed

MOST, NAMED, LEADING = 10, 3, 5  # components found, components explained, features for each
MOST_POINTS = 1500


def report(clips: Clips, options: Options, progress: Progress) -> Report:
    found = components(clips.table, MOST)
    names = pd.Index([f"PC{n + 1}" for n in range(len(found.explained))], name="Component")
    keys = {"emotion": "label", clips.grouping: "group"}
    if len(clips.actions) > 1:
        keys.setdefault("action", "action")
    kinds = {unit: clips.rows[key].replace("", "(none)").to_numpy() for unit, key in keys.items()}
    between = {unit: variance_between(found.scores, each) for unit, each in kinds.items()}
    shares = {u: np.average(each, weights=found.explained) for u, each in between.items()}
    text = (
        f"The first two components hold {found.explained[:2].sum():.0%} of the variance of the "
        f"standardised features, and the first {len(names)} hold {found.explained.sum():.0%}. Of "
        f"that, {listed(f'{v:.0%} lies between {u}s' for u, v in shares.items())}.\n\n"
        "An unknown value counts as the feature's mean. This describes the clips; it does not "
        "test a classifier."
    )
    shown = np.random.default_rng(0).permutation(len(clips))[:MOST_POINTS]
    some = f" A random {MOST_POINTS:,} clips are drawn." * (len(clips) > MOST_POINTS)
    axes = [f"{name} ({share:.0%})" for name, share in zip(names, found.explained, strict=True)]
    figures = [
        Figure(
            f"by-{unit}",
            "scatter",
            f"The clips, by {unit}. Large marks are the means.{some}",
            {"points": found.scores[shown, :NAMED].round(3), "kinds": each[shown], "axes": axes},
        )
        for unit, each in kinds.items()
    ]
    columns = {"Variance": found.explained, **{f"Between {u}s": v for u, v in between.items()}}
    table = Table.of("components", "Each component", pd.DataFrame(columns, names), ".1%")
    loadings = pd.DataFrame(found.loadings, pd.Index(clips.names, name="Feature"), list(names))
    leading = {name: loadings[name].abs().nlargest(LEADING).index for name in names[:NAMED]}
    top = loadings.loc[list(dict.fromkeys(np.concatenate(list(leading.values())))), list(leading)]
    data = {"rows": top.index, "columns": top.columns, "values": top, "limits": [-1, 1]}
    caption = "Correlation between feature and component"
    meaning = Section(
        "What the components are",
        "\n\n".join(f"{name} follows {listed(features)}." for name, features in leading.items()),
        [Figure("loadings", "heatmap", f"{caption}.", {**data, "diverging": True})],
        [Table.of("loadings", caption, loadings, "z.2f")],
    )
    summary = {"explained": found.explained, "between": shares}
    sections = [Section("The clips", text, figures, [table]), meaning]
    return Report("Principal components", sections, summary)
