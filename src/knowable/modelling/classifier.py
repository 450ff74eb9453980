"""The pipeline's last steps: a reduction, and a classifier whose probabilities match the base rate."""

from typing import Any, Self

import numpy as np
import psutil
from scipy import optimize, sparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.decomposition import PCA, FastICA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from knowable.errors import StudyError
from knowable.modelling.encoder import CannotFit

SMOTE_NEIGHBOURS = 5


def dense(X: Any) -> np.ndarray:
    if not sparse.issparse(X):
        return X
    if (size := 8 * X.shape[0] * X.shape[1]) > psutil.virtual_memory().total / 2:
        raise StudyError(
            f"Boosting and model.reduce need a dense matrix, and {X.shape[1]:,} one-hot columns would take "
            f"{size / 1e9:.0f} GB. Use encoding: target or woe, or raise transforms.min_frequency."
        )
    return X.toarray()


class Densifier(TransformerMixin, BaseEstimator):
    """Makes the matrix dense and, unless `method` is none, reduces it."""

    def __init__(self, method: str, components: int | None, seed: int, at_most: bool = False) -> None:
        self.method, self.components, self.seed = method, components, seed
        self.at_most = at_most  # screening may leave fewer columns than were asked for

    def fit(self, X: Any, y: Any) -> Self:
        X, self.reducer_ = dense(X), None
        if self.method == "none" or not np.ptp(X, axis=0).any():
            return self
        if self.method == "lda":
            self.reducer_ = LinearDiscriminantAnalysis().fit(X, y)
            return self
        rank = int(np.linalg.matrix_rank(np.atleast_2d(np.cov(X.T)), hermitian=True))
        if (self.components or 0) > rank and not self.at_most:
            raise CannotFit(
                f"model.components is {self.components}, but a fit has {rank} independent columns. Lower it."
            )
        count = min(self.components or rank, rank)
        pca = PCA(count, svd_solver="covariance_eigh")
        self.reducer_ = (
            pca if self.method == "pca" else FastICA(count, max_iter=1000, random_state=self.seed)
        ).fit(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self.reducer_.transform(dense(X)) if self.reducer_ else dense(X)


class ShiftedClassifier(ClassifierMixin, BaseEstimator):
    """Class weights and resampling inflate the odds. This shifts them back, on the real fit rows."""

    def __init__(self, estimator: BaseEstimator, resample: str, seed: int) -> None:
        self.estimator, self.resample, self.seed = estimator, resample, seed

    def fit(self, X: Any, y: Any) -> Self:
        return self.shift(clone(self.estimator).fit(*self.resampled(X, y)), X, y)

    def resampled(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        y = np.asarray(y)
        if self.resample == "none":
            return X, y
        from imblearn.over_sampling import SMOTE  # slow to import, and seldom used

        if (rarer := np.bincount(y).min()) < 2:
            raise CannotFit(f"model.resample is smote, but a fit has {rarer} row of a class. Set it to none.")
        return SMOTE(k_neighbors=int(min(SMOTE_NEIGHBOURS, rarer - 1)), random_state=self.seed).fit_resample(
            X, y
        )

    def shift(self, fitted: Any, X: Any, y: Any) -> Self:
        """Takes over an estimator that was fitted on the resampled rows."""
        self.estimator_, self.classes_ = fitted, fitted.classes_
        odds, rate = fitted.decision_function(X), np.mean(y)
        low, high = logit(rate) - odds.max() - 1, logit(rate) - odds.min() + 1
        self.shift_ = float(
            optimize.brentq(
                lambda shift: logit(expit(odds + shift).mean().clip(1e-300, 1 - 1e-16)) - logit(rate),
                low,
                high,
            )
        )
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator_.decision_function(X) + self.shift_

    def predict_proba(self, X: Any) -> np.ndarray:
        probability = expit(self.decision_function(X))
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Any) -> np.ndarray:
        return (self.decision_function(X) > 0).astype(int)
