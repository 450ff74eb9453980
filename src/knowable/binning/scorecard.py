"""A logistic model on WOE, as points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from knowable.binning import sql
from knowable.binning.binner import Binner, warn_of_neutral_bins
from knowable.binning.bins import UNSEEN, Bins
from knowable.binning.documents import bins_entry, bins_from, read_document, write_document
from knowable.binning.inputs import as_frame, columns_of
from knowable.binning.tally import RARE_ROWS
from knowable.errors import StudyError, listing
from knowable.notices import suggestion, warn
from knowable.settings import analysis

COLUMNS = ["feature", "bin", "points", "rows"]


@dataclass(frozen=True)
class Scorecard:
    """Points for each bin of each feature. A row's points add up to its score, and higher is safer.

    >>> X = pd.DataFrame({"home": ["own"] * 40 + ["rent"] * 40})
    >>> binner = Binner().fit(X, [0, 0, 0, 1] * 10 + [0, 1, 1, 1] * 10)
    >>> scale = analysis.Scorecard(points=600, odds=3, double=20)
    >>> Scorecard.from_logistic(binner, {"home": 1.0}, 0.0, scale).table().round(1)
      feature     bin  points  rows
    0    home     own   600.0    40
    1    home    rent   536.6    40
    2    home  unseen   568.3     0
    """

    bins: dict[str, Bins]
    points: dict[str, list[float]]
    scale: analysis.Scorecard

    @classmethod
    def from_logistic(
        cls, binner: Binner, coefficients: Mapping[str, float], intercept: float, scale: analysis.Scorecard
    ) -> Self:
        """From the positive class's log-odds on unscaled WOE. Features without a coefficient are left out."""
        if not coefficients or not np.isfinite([intercept, *coefficients.values()]).all():
            raise StudyError(
                f"A scorecard needs finite numbers, and has the intercept {intercept} and the coefficients "
                f"{dict(coefficients)}."
            )
        factor = scale.double / math.log(2)
        base = (scale.points - factor * (math.log(scale.odds) + intercept)) / len(coefficients)
        points = {}
        for feature, coefficient in coefficients.items():
            if feature not in binner.bins_:
                raise StudyError(f"{feature!r} was not binned. {suggestion(feature, binner.bins_)}")
            woe = binner.bins_[feature].woe
            if coefficient < 0 and woe.any():
                warn("wrong_sign", feature=feature, coefficient=coefficient)
            points[feature] = (base - factor * coefficient * woe).tolist()
        card = cls({feature: binner.bins_[feature] for feature in points}, points, scale)
        card._warn_of_small_bins()
        return card

    def _warn_of_small_bins(self) -> None:
        """Fixed cuts, the unsupervised methods and a `min_share` of 0 leave bins of any size."""
        warn_of_neutral_bins(self.bins)
        small = [
            f"{feature}: {label}"
            for feature, bins in self.bins.items()
            for at, (label, rows) in enumerate(zip(bins.labels, bins.rows, strict=True))
            if 0 < rows < RARE_ROWS and at not in bins.neutral
        ]
        if small:
            warn("small_bins", rows=RARE_ROWS, names=listing(small))

    def table(self) -> pd.DataFrame:
        """Each feature ends with `unseen`, for any value that has no other bin."""
        by_label = {
            feature: dict(zip(bins.labels, zip(self.points[feature], bins.rows, strict=True), strict=True))
            for feature, bins in self.bins.items()
        }
        records = [
            (feature, label, *cells[label])
            for feature, cells in by_label.items()
            for label in sorted(cells, key=lambda label: label == UNSEEN)
        ]
        table = pd.DataFrame(records, columns=COLUMNS)
        weights = {
            (feature, label): weight
            for feature, bins in self.bins.items()
            for label, weight in zip(bins.labels, bins.sizes.get("weight", ()), strict=False)
        }
        return table.assign(weight=[weights[record[:2]] for record in records]) if weights else table

    def score(self, X: pd.DataFrame) -> np.ndarray:
        total = np.zeros(len(X))
        for feature, column in columns_of(as_frame(X), self.bins).items():
            total += np.take(self.points[feature], self.bins[feature].locate(column))
        return total

    def to_sql(self, tidy: bool = False) -> str:
        """Selects `score` from the table `features`. With `tidy`, it reads categories as a study does."""
        terms = [
            sql.case(sql.table_column(name), bins, self.points[name], tidy)
            for name, bins in self.bins.items()
        ]
        return sql.select("\n+ ".join(terms) + " AS score", self.bins)

    def to_json(self) -> str:
        features = [
            bins_entry(name, bins) | {"points": self.points[name]} for name, bins in self.bins.items()
        ]
        return write_document("scorecard", {"scale": self.scale.model_dump(), "features": features})

    @classmethod
    def from_json(cls, text: str) -> Self:
        with read_document("scorecard", text) as document:
            bins = {entry["feature"]: bins_from(entry, document["format"]) for entry in document["features"]}
            points = {entry["feature"]: list(map(float, entry["points"])) for entry in document["features"]}
            for feature in bins:
                if len(points[feature]) != len(bins[feature].rows):
                    raise ValueError(f"the points of {feature!r} do not match its bins")
            return cls(bins, points, analysis.Scorecard(**document["scale"]))
