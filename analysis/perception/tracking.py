"""Which measured features track what raters report. Both tables have a row a clip."""

import numpy as np
import pandas as pd

from analysis.perception.agreement import correlations
from analysis.perception.classification import standardised
from analysis.perception.intervals import Clusters, Codes, Estimates, adjusted, means

FEWEST_CLIPS = 10
PENALTIES = np.geomspace(1, 1e5, 11)


def feature_correlations(
    features: pd.DataFrame, rated: pd.DataFrame, clusters: Clusters
) -> pd.DataFrame:
    """Spearman's `rho` for each `rated` and `feature`, with `low`, `high`, `p` and `q`.

    Intervals and tests are on Fisher's z. `q` is the false discovery rate over all the pairs.
    """
    found = []
    for name, values in rated.items():
        both = features.notna().to_numpy() & values.notna().to_numpy()[:, None]
        pairs = (
            features.where(both),
            pd.DataFrame(np.where(both, values.to_numpy()[:, None], np.nan)),
        )
        ranks = [each.rank() for each in pairs]
        x, y = (((each - each.mean()) / each.std(ddof=0)).to_numpy() for each in ranks)
        rho = np.where(both.sum(axis=0) >= FEWEST_CLIPS, correlations(x, y), np.nan)
        near = np.clip(rho, -0.9999, 0.9999)
        pull = (x * y - rho * (x**2 + y**2) / 2) / (1 - near**2)
        z = means(pull, clusters)
        # No clustering makes a correlation surer than independent clips would.
        variance = np.maximum(z.error[0] ** 2, 1 / np.maximum(both.sum(axis=0) - 3, 1))
        z = Estimates.of(np.arctanh(near), [variance], [z.freedom[0]])
        ends = {"low": np.tanh(z.low), "high": np.tanh(z.high), "p": z.p}
        found.append(pd.DataFrame({"rated": name, "feature": features.columns, "rho": rho, **ends}))
    table = pd.concat(found, ignore_index=True).dropna(subset="rho")
    return table.assign(q=adjusted(table["p"].to_numpy(), "fdr_bh"))


def held_out_fit(features: pd.DataFrame, rated: pd.DataFrame, fold: Codes) -> pd.Series:
    """For each rated column, the share of its variance that a ridge regression on the other folds
    predicts. Scaling and the penalty are chosen inside the fold."""
    from sklearn.linear_model import RidgeCV

    table, wanted = features.to_numpy(float), rated.to_numpy(float)
    predicted = np.empty_like(wanted)
    for test in (fold == each for each in np.unique(fold)):
        train, unseen = standardised(table[~test], table[test])
        known = rated[~test].fillna(rated[~test].mean()).fillna(0).to_numpy()
        model = RidgeCV(PENALTIES, alpha_per_target=True).fit(train, known)
        # One wild feature of an unseen actor must not carry a prediction off the scale.
        guess = model.predict(unseen).reshape(len(unseen), -1)
        predicted[test] = np.clip(guess, known.min(axis=0), known.max(axis=0))
    spread = ((rated - rated.mean()) ** 2).sum()
    return 1 - ((rated - predicted) ** 2).sum() / spread.where(spread > 1e-12)
