"""Our best recogniser of actors that it never saw."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FEATURE_SETS = ("mlbns", "extended")


class Auto(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        self.model_ = make_pipeline(
            StandardScaler(),
            SimpleImputer(strategy="constant", fill_value=0, keep_empty_features=True),
            LogisticRegression(C=0.01, class_weight="balanced", max_iter=500),
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            self.classes_ = self.model_.fit(X, y).classes_
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(self.model_.predict_proba(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def make_auto(seed: int = 0) -> Auto:
    return Auto(seed)


# What skops must be told to trust when it loads a fitted model.
TRUSTED = ("analysis.learning.auto.Auto", "numpy.dtype")
