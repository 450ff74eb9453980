"""L2 logistic regression, solved to convergence in a few passes over the rows.

The objective is scikit-learn's. L-BFGS runs on coordinates whitened by the columns' cross-products, in which
rare categories and correlated features no longer slow it down, and one set of cross-products serves a whole
path of penalties.
"""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight

from knowable.errors import StudyWarning

TOLERANCE = 1e-8  # on the whitened gradient, so about the error in a typical row's log-odds
MAX_WHITENED_COLUMNS = (
    600  # beyond this, cross-products cost more than they save, and columns are only scaled
)
CHUNK_ROWS = 4096
Map = Callable[[np.ndarray], np.ndarray]


class Logistic(ClassifierMixin, BaseEstimator):
    """For labels 0 and 1."""

    def __init__(self, C: float = 1.0, class_weight: str | None = None) -> None:
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: Any, y: np.ndarray, path: "Path | None" = None) -> Self:
        """A `path` over the same X and y starts this fit from the last one's solution."""
        solution = (path or Path(X, y)).solve(self.C, self.class_weight)
        self.classes_, self.coef_, self.intercept_ = np.array([0, 1]), solution[None, :-1], solution[-1:]
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        return X @ self.coef_[0] + self.intercept_[0]


class Path:
    def __init__(self, X: Any, y: np.ndarray) -> None:
        self.X, self.y = X, np.asarray(y, float)
        self.moments = _second_moments(X)
        self.solutions: dict[str | None, np.ndarray] = {}
        self.weights: dict[str | None, np.ndarray] = {}

    def solve(self, C: float, class_weight: str | None) -> np.ndarray:
        """The coefficients, and last the intercept."""
        X, y, columns = self.X, self.y, self.X.shape[1]
        if class_weight not in self.weights:
            self.weights[class_weight] = compute_sample_weight(class_weight, y) / len(y)
            rate = self.weights[class_weight] @ y
            self.solutions[class_weight] = np.append(np.zeros(columns), np.log(rate / (1 - rate)))
        weights, start = self.weights[class_weight], self.solutions[class_weight]
        penalty = np.append(np.full(columns, 1 / (C * len(y))), 0)
        probability = expit(X @ start[:-1] + start[-1])
        step, pull = _whitening(self.moments * (weights @ (probability * (1 - probability))), penalty)

        def loss(z: np.ndarray) -> tuple[float, np.ndarray]:
            point = start + step(z)
            odds = X @ point[:-1] + point[-1]
            tail = np.exp(-np.abs(odds))
            residual = weights * (np.where(odds > 0, 1, tail) / (1 + tail) - y)
            value = weights @ (np.log1p(tail) + np.maximum(odds, 0) - y * odds) + penalty @ point**2 / 2
            return value, pull(np.append(residual @ X, residual.sum()) + penalty * point)

        found = _minimise(loss, columns + 1)
        self.solutions[class_weight] = start + step(found)
        return self.solutions[class_weight]


def _minimise(loss: Callable[[np.ndarray], tuple[float, np.ndarray]], size: int) -> np.ndarray:
    # L-BFGS opens with a step of length 1, so the unit is made the length of the Newton step.
    first = loss(np.zeros(size))
    unit = float(np.linalg.norm(first[1]))
    if unit < TOLERANCE:
        return np.zeros(size)

    def scaled(z: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(z * unit) if z.any() else first
        return (value - first[0]) / unit**2, gradient / unit

    options = {"gtol": TOLERANCE / unit, "ftol": 1e-15 / unit**2, "maxiter": 5000, "maxcor": 30}
    result = optimize.minimize(scaled, np.zeros(size), jac=True, method="L-BFGS-B", options=options)
    if np.abs(result.jac).max() * unit > 1e-4:
        warnings.warn("A logistic fit did not converge. Lower model.C.", StudyWarning, stacklevel=2)
    return result.x * unit


def _second_moments(X: Any) -> np.ndarray:
    """Of the columns and a constant: the whole matrix, or for a wide X its diagonal."""
    rows, columns = X.shape
    if columns > MAX_WHITENED_COLUMNS:
        squares = X.multiply(X) if sparse.issparse(X) else X**2
        return np.append(np.asarray(squares.mean(axis=0)).ravel(), 1)
    moments = np.zeros((columns + 1, columns + 1))
    for start in range(0, rows, CHUNK_ROWS):
        chunk = X[start : start + CHUNK_ROWS]
        chunk = np.column_stack([chunk.toarray() if sparse.issparse(X) else chunk, np.ones(chunk.shape[0])])
        moments += chunk.T @ chunk
    return moments / rows


def _whitening(curvature: np.ndarray, penalty: np.ndarray) -> tuple[Map, Map]:
    """The map from whitened steps to coefficients, and its transpose for gradients."""
    ridge = penalty + 1e-10 * curvature.max()  # one-hot columns add up to the constant
    if curvature.ndim == 1:
        scale = (curvature + ridge) ** -0.5
        return scale.__mul__, scale.__mul__
    inverse = linalg.solve_triangular(linalg.cholesky(curvature + np.diag(ridge)), np.eye(len(ridge)))
    return inverse.__matmul__, inverse.T.__matmul__
