"""What clipping and scaling, fitted on the training rows, do to them and to the holdout."""

import pandas as pd

from knowable.transforms.clipper import QuantileClipper


def winsor_audit(train: pd.DataFrame, holdout: pd.DataFrame, winsor: tuple[float, float]) -> pd.DataFrame:
    clipper = QuantileClipper(*winsor).fit(train)
    lower, upper = (
        pd.Series(bounds, train.columns) for bounds in (clipper.lower_bounds_, clipper.upper_bounds_)
    )
    shares = {
        "train_clipped": _outside(train, lower, upper),
        "holdout_clipped": _outside(holdout, lower, upper),
    }
    return pd.DataFrame({"lower": lower, "upper": upper, **shares}).rename_axis("feature").reset_index()


def scaling_audit(train: pd.DataFrame, holdout: pd.DataFrame, winsor: tuple[float, float]) -> pd.DataFrame:
    mean, low, high, largest = train.mean(), train.min(), train.max(), holdout.max()
    constant = low == high
    std = train.std(ddof=0).mask(constant, 0)
    clipper = QuantileClipper(*winsor).fit(train)
    columns = {
        "mean": mean,
        "std": std,
        "min": low,
        "max": high,
        "constant": constant,
        "holdout_outside": _outside(holdout, low, high),
        "zscore": ((largest - mean) / std).mask(constant, 0),
        "minmax": ((largest - low) / (high - low)).mask(constant, 0),
        "winsorised": largest.clip(clipper.lower_bounds_, clipper.upper_bounds_),
    }
    return pd.DataFrame(columns).rename_axis("feature").reset_index()


def _outside(values: pd.DataFrame, lower: pd.Series, upper: pd.Series) -> pd.Series:
    """As a share of the values that are present."""
    return (values.lt(lower) | values.gt(upper)).sum() / values.count()
