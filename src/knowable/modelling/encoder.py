"""The pipeline's first step: from labelled rows to a matrix."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler, TargetEncoder

from knowable.binning.binner import Binner
from knowable.binning.screening import select_features
from knowable.errors import StudyError, StudyWarning
from knowable.settings.analysis import Binning, Screening
from knowable.transforms.clipper import QuantileClipper
from knowable.transforms.target_encoder import PointInTimeTargetEncoder

DATES = ["feature_date", "label_available_date"]


class CannotFit(StudyError):
    """These rows are too few or too early for this model; more or later ones may do."""


def numeric_steps(winsor: tuple[float, float], scale: str = "standard") -> Pipeline:
    impute = SimpleImputer(strategy="median", keep_empty_features=True)
    return Pipeline([("impute", impute), ("clip", QuantileClipper(*winsor)), ("scale", _scaler(scale))])


def _scaler(scale: str) -> BaseEstimator:
    return StandardScaler() if scale == "standard" else MinMaxScaler()


class FeatureEncoder(TransformerMixin, BaseEstimator):
    """Selects features and encodes them, all from the rows it is fitted on.

    Its parameters are plain values, so that a saved pipeline does not depend on the settings' classes.
    """

    def __init__(
        self,
        numeric: list[str],
        categorical: list[str],
        *,
        encoding: str,
        scale: str,
        select: str,
        winsor: tuple[float, float],
        min_frequency: int,
        seed: int,
        smoothing: float | None,
        binning: dict[str, Any] | None,
        screening: dict[str, Any] | None,
    ) -> None:
        self.numeric, self.categorical = numeric, categorical
        self.encoding, self.scale, self.select = encoding, scale, select
        self.winsor, self.min_frequency, self.seed, self.smoothing = winsor, min_frequency, seed, smoothing
        self.binning, self.screening = binning, screening

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any) -> Any:
        self.selected_ = self._selection(X, y)
        self.seen_ = {
            name: sorted(X[name].dropna().unique()) for name in self.categorical if name in self.selected_
        }
        self.columns_ = ColumnTransformer(
            self._branches(X), sparse_threshold=1, verbose_feature_names_out=False
        )
        self.unencoded_rows_ = self._count_unencoded(X) if self.encoding == "target" and self.seen_ else 0
        return self.columns_.fit_transform(X, y) if self.selected_ else self.transform(X)

    def transform(self, X: pd.DataFrame) -> Any:
        if not self.selected_:
            return np.zeros((len(X), 1))
        return self.columns_.transform(X.reindex(columns=self.columns_.feature_names_in_))

    def unseen(self, X: pd.DataFrame) -> dict[str, int]:
        """Each categorical feature's rows whose category the fit never saw."""
        return {name: int((X[name].notna() & ~X[name].isin(seen)).sum()) for name, seen in self.seen_.items()}

    def _selection(self, X: pd.DataFrame, y: Any) -> list[str]:
        names = [*self.numeric, *self.categorical]
        if self.select == "screened":
            binning, screening = Binning(**self.binning or {}), Screening(**self.screening or {})
            names = select_features(X[names], y, X["feature_date"], binning, screening, self.seed)
        if not (names := [name for name in names if X[name].notna().any()]):
            message = (
                "No feature was usable, or passed the screening, in some fit. It predicts its base rate."
            )
            warnings.warn(message, StudyWarning, stacklevel=2)
        return names

    def _branches(self, X: pd.DataFrame) -> list[tuple[str, BaseEstimator, list[str]]]:
        if self.encoding == "woe":
            binning = self.binning or {}
            overrides = [one for one in binning.get("overrides", []) if one["feature"] in self.selected_]
            return [("woe", Binner(**binning | {"overrides": overrides}), self.selected_)]
        numeric, categorical = [name for name in self.numeric if name in self.selected_], list(self.seen_)
        if self.encoding == "onehot":
            onehot = OneHotEncoder(min_frequency=self.min_frequency, handle_unknown="ignore")
            steps = [("impute", SimpleImputer(strategy="most_frequent")), ("onehot", onehot)]
        else:
            is_dated = X["feature_date"].notna().any()
            categorical += DATES if is_dated and categorical else []
            target = (
                PointInTimeTargetEncoder(self.smoothing or 0)
                if is_dated
                else TargetEncoder(smooth=self.smoothing, cv=KFold(shuffle=True, random_state=self.seed))
            )
            steps = [
                ("target", target),
                ("impute", SimpleImputer(strategy="median")),
                ("scale", _scaler(self.scale)),
            ]
        branches = [
            ("numeric", numeric_steps(self.winsor, self.scale), numeric),
            ("categorical", Pipeline(steps), categorical),
        ]
        return [branch for branch in branches if branch[2]]

    def _count_unencoded(self, X: pd.DataFrame) -> int:
        count = int((X["feature_date"] <= X["label_available_date"].min()).sum())
        if count > len(X) / 2:
            raise CannotFit(
                f"model.encoding is target, but {count:,} of a fit's {len(X):,} rows are older than every available "
                "label, and have no encoding. Use onehot or woe, or give the folds a longer history."
            )
        return count
