"""Multinomial regression of the intended emotion on ratings (Fourati 8.4.1 and 8.5)."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.special import softmax

from analysis.perception.intervals import Clusters, Estimates, Floats, codes_of, sums

ROWS_A_PREDICTOR = 3  # in the rarest class
MOST_REFITTED = 40  # clusters; with more, none has the leverage to matter
SEPARATED = 8  # log odds for one standard deviation of a predictor
AT_ONCE = 2000  # ratings


class Unanswerable(Exception):
    """The data cannot answer the question. The message is a sentence for the report."""


@dataclass(frozen=True, eq=False)
class Regression:
    classes: list[str]  # without the reference
    predictors: list[str]
    slopes: Estimates  # (classes, predictors), in log odds for a point on the scale
    rows: int
    constant: list[str]  # predictors that were left out


def _information(design: Floats, flat: Floats) -> Floats:
    """The Hessian's negative. statsmodels' own takes a pass for each pair of classes."""
    width = design.shape[1]
    odds = design @ flat.reshape(width, -1, order="F")
    shares = softmax(np.column_stack([np.zeros(len(odds)), odds]), axis=1)[:, 1:]
    total = np.zeros((len(flat), len(flat)))
    for at in range(0, len(design), AT_ONCE):
        rows = design[at : at + AT_ONCE]
        weighted = (shares[at : at + AT_ONCE, :, None] * rows[:, None]).reshape(len(rows), -1)
        total += block_diag(*(weighted.T @ rows).reshape(-1, width, width)) - weighted.T @ weighted
    return total


def multinomial(
    predictors: pd.DataFrame, outcome: pd.Series, reference: str, clusters: Clusters
) -> Regression:
    from statsmodels.discrete.discrete_model import MNLogit

    constant = predictors.nunique() < 2
    table = predictors.loc[:, ~constant]
    kept = (table.notna().all(axis=1) & outcome.notna()).to_numpy()
    table, outcome, clusters = table[kept], outcome[kept], clusters.where(kept)
    classes = [reference, *sorted(set(outcome) - {reference})]
    truth = np.eye(len(classes))[pd.Index(classes).get_indexer(pd.Index(outcome))]
    if len(classes) < 2 or table.empty:
        raise Unanswerable("It needs two intended emotions, and answers that vary.")
    if truth.sum(axis=0).min() < ROWS_A_PREDICTOR * (table.shape[1] + 1):
        raise Unanswerable(
            f"It needs {ROWS_A_PREDICTOR * (table.shape[1] + 1)} complete ratings of each emotion, "
            f"and “{classes[truth.sum(axis=0).argmin()]}” has {truth.sum(axis=0).min():.0f}."
        )
    spread = table.std().to_numpy()
    design = np.column_stack([np.ones(len(table)), (table - table.mean()).div(spread).fillna(0)])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise Unanswerable("Some scales only repeat others, so their effects cannot be told apart.")
    model = MNLogit(truth, design, check_rank=False)
    model.hessian = lambda flat: -_information(design, flat)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            fit = model.fit(maxiter=25, disp=False, skip_hessian=True)
            settled = fit.mle_retvals["converged"] and np.abs(fit.params[1:]).max() < SEPARATED
        except np.linalg.LinAlgError:
            settled = False
    if not settled:
        raise Unanswerable(
            "The model does not converge: the ratings tell some emotions apart without error, so "
            "their odds have no finite estimate."
        )
    flat = fit.params.ravel(order="F")
    scores, information = model.score_obs(flat), _information(design, flat)
    variances, freedoms = [], []

    def slopes(values: Floats) -> Floats:
        return np.asarray(values.reshape(len(classes) - 1, -1)[:, 1:] / spread)

    for way in map(codes_of, clusters.ways):
        pulls = sums(way, scores)
        count = len(pulls)
        if count > MOST_REFITTED:
            shifts = pulls @ np.linalg.inv(information) * np.sqrt(count / (count - 1))
        else:
            # A jackknife, with one Newton step for each cluster that is left out.
            rest = information - np.array(
                [_information(design[way == c], flat) for c in range(count)]
            )
            if np.linalg.eigvalsh(rest).min() < 1e-6:
                raise Unanswerable("An emotion rests on a single actor, clip or rater.")
            shifts = np.linalg.solve(rest, pulls[..., None])[..., 0] * np.sqrt((count - 1) / count)
        variances.append(slopes((shifts**2).sum(axis=0)) / spread)
        freedoms.append(
            np.full(variances[0].shape, len(way) ** 2 / (np.bincount(way) ** 2).sum() - 1)
        )
    estimates = Estimates.of(slopes(flat), variances, freedoms)
    left_out = list(predictors.columns[constant])
    return Regression(classes[1:], list(table.columns), estimates, len(table), left_out)
