"""Target encodings from each fold's past, beside the leaky ones that see a row's own label."""

import pandas as pd

from knowable.splits.partition import Partition
from knowable.splits.purge import Positions
from knowable.transforms.target_encoder import PointInTimeTargetEncoder, on_one_date

MISSING = "(missing)"


def encodings(
    rows: pd.DataFrame, partition: Partition, categorical: list[str], smoothing: float
) -> pd.DataFrame:
    """A line for each feature of each row that a fold validates."""
    X = on_one_date(rows[categorical])

    def fitted(positions: Positions) -> PointInTimeTargetEncoder:
        return PointInTimeTargetEncoder(smoothing).fit(X.iloc[positions], rows["label"].iloc[positions])

    whole, parts = fitted(partition.train), []
    for fold in partition.folds:
        later, keys = X.iloc[fold.validation], rows[["entity", "feature_date"]].iloc[fold.validation]
        honest, leaky = fitted(fold.fit).transform(later), whole.transform(later)
        parts += [
            keys.assign(
                feature=name,
                category=later[name].fillna(MISSING),
                out_of_fold=honest[:, at],
                whole_sample=leaky[:, at],
            )
            for at, name in enumerate(categorical)
        ]
    return pd.concat(parts)


def encoding_comparison(encoded: pd.DataFrame) -> pd.DataFrame:
    gaps = encoded.assign(gap=(encoded["out_of_fold"] - encoded["whole_sample"]).abs())
    return gaps.groupby(["feature", "category"], as_index=False).agg(
        rows=("gap", "size"),
        out_of_fold=("out_of_fold", "mean"),
        whole_sample=("whole_sample", "first"),
        mean_abs_difference=("gap", "mean"),
    )
