"""The four public classes take Polars frames, and match their columns by name."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from knowable import Binner, PointInTimeTargetEncoder, PurgedWalkForward, QuantileClipper
from knowable.errors import StudyError

RNG = np.random.default_rng(0)
DATES = pd.date_range("2024-01-31", periods=8, freq="ME").repeat(100)
X = pd.DataFrame(
    {
        "age": RNG.integers(20, 60, 800),
        "income": pd.Series(RNG.lognormal(10, size=800)).mask(RNG.random(800) < 0.1),
        "city": RNG.choice(np.array(["上海", "北京", None]), 800),
        "owner": RNG.random(800) < 0.5,
    }
)
Y = (RNG.random(800) < X["age"] / 80).to_numpy(int)
DATED = X[["city"]].assign(feature_date=DATES, label_available_date=DATES + pd.Timedelta(days=40))
POLARS_DATED = pl.from_pandas(DATED).cast({"feature_date": pl.Date})


@pytest.mark.parametrize("text", [pl.String, pl.Categorical])
def test_the_binner_matches_columns_by_name(text):
    frame, expected = pl.from_pandas(X).cast({"city": text}), Binner().fit(X, Y)
    binner = Binner().fit(frame, pl.Series(Y))
    assert binner.to_json() == expected.to_json()
    assert binner.transform(frame.select(X.columns[::-1])).equals(expected.transform(X))
    with pytest.raises(StudyError, match="lacks the columns 'age'"):
        binner.transform(frame.rename({"age": "years"}))


def test_the_binner_can_answer_in_polars():
    binner = Binner().set_output(transform="polars").fit(frame := pl.from_pandas(X), Y)
    assert binner.transform(frame[:, ::-1]).equals(pl.from_pandas(Binner().fit_transform(X, Y)))


def test_the_clipper_refuses_columns_in_another_order():
    numbers = X[["age", "income"]]
    clipper = QuantileClipper().fit(frame := pl.from_pandas(numbers))
    np.testing.assert_array_equal(clipper.transform(frame), QuantileClipper().fit_transform(numbers))
    with pytest.raises(ValueError, match="same order"):
        clipper.transform(frame.select("income", "age"))


def test_the_target_encoder_gives_what_pandas_gives():
    encoder, expected = PointInTimeTargetEncoder(), PointInTimeTargetEncoder()
    found = encoder.fit_transform(POLARS_DATED, pl.Series(Y))
    np.testing.assert_array_equal(found, expected.fit_transform(DATED, Y))
    np.testing.assert_array_equal(encoder.transform(POLARS_DATED[:, ::-1]), expected.transform(DATED))


def test_the_folds_are_those_of_pandas():
    found, expected = (list(PurgedWalkForward().split(frame)) for frame in (POLARS_DATED, DATED))
    assert len(found) == 3
    np.testing.assert_equal(found, expected)
