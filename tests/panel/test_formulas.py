"""Formulas in a study: where they stand among the joins, the universe and the sampling."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from knowable.errors import StudyError, StudyWarning
from knowable.panel.build import feature_rows
from knowable.panel.cautions import check_formula_names
from knowable.settings.data import IN_UNIVERSE
from knowable.settings.loading import load_study
from knowable.settings.study import Study
from tests.panel.helpers import (
    PANEL,
    built,
    close_to,
    days,
    grid,
    nan,
    panel_of,
    python_step,
    reader_of,
    study_of,
)

DAYS = pd.bdate_range("2024-01-01", "2024-03-29")
ROWS = grid("abc", DAYS)


def test_a_daily_window_is_taken_before_the_months_are():
    features = {
        "formulas": {"risk": "ts_std(x, 20)"},
        "derived": [{"name": "was", "op": "lag", "of": "risk", "months": 1}],
    }
    frame = built(ROWS, panel={"frequency": "month"}, features=features | {"numeric": ["was"]})
    daily = ROWS.assign(risk=ROWS.groupby("id")["x"].transform(lambda x: x.rolling(20).std()))
    expected = daily.groupby(["id", daily["date"].dt.month]).tail(1)["risk"]
    assert frame["risk"].tolist() == close_to(expected)
    assert frame["was"].tolist()[:3] == close_to([nan, *expected[:2]])


def test_a_week_runs_from_monday_to_sunday():
    rows = grid("a", ["2023-12-29", "2023-12-31", "2024-01-01", "2024-01-07", "2024-01-08"])
    assert days(built(rows, panel={"frequency": "week"})["date"]) == [
        "2023-12-31",
        "2024-01-07",
        "2024-01-08",
    ]


def test_cross_sections_hold_the_filtered_rows_and_the_start_moves_no_value():
    config = {"features": {"formulas": {"r": "ts_mean(cs_rank(x), 5)"}}}
    whole, later = (
        built(ROWS, universe={"where": "id != 'c' and cs_mean(x) > 0", "start": start}, **config)
        for start in ("2024-01-01", "2024-03-01")
    )
    assert whole["r"].equals(later["r"]) and whole.loc[whole["id"] == "c", "r"].isna().all()
    assert whole.groupby("date")["r"].sum()[5:].tolist() == close_to([1.5] * (len(DAYS) - 5))
    assert later[IN_UNIVERSE].sum() == 2 * 21


def test_a_missing_condition_is_false():
    frame = built(ROWS, universe={"where": "lag(x, 3) > 0"})
    assert frame.groupby("id")[IN_UNIVERSE].sum().tolist() == [len(DAYS) - 3] * 3


def test_a_formula_may_use_python_that_saw_every_date():
    step = python_step("return panel.groupby('id').cumcount() + 1") | {"before_sampling": True}
    features = {"derived": [step], "formulas": {"twice": "2 * mine"}}
    assert built(ROWS, panel={"frequency": "month"}, features=features)["twice"].tolist()[:3] == [46, 88, 130]
    with pytest.raises(StudyError, match="before_sampling: true"):
        study_of(ROWS, features=features | {"derived": [step | {"before_sampling": False}]})


MEMBERS = "id since till v\na 2024-01-01 - 1\na 2024-01-03 2024-01-05 2\nb 2024-01-02 2024-01-04 3"


def test_a_joined_row_stops_holding_and_an_earlier_one_may_go_on():
    rows, join = grid("ab", DAYS[:5]), (MEMBERS, {"known_from": "since", "until": "till"})
    frame = built(rows, [join], features={"numeric": ["v"]}, universe={"where": "not is_missing(since)"})
    assert frame["v"].tolist() == close_to([1, 1, 2, 2, 1, nan, 3, 3, nan, nan])
    assert frame[IN_UNIVERSE].tolist() == frame["v"].notna().tolist()


def test_the_replay_does_not_know_when_a_row_will_stop_holding():
    join = (MEMBERS, {"known_from": "since", "until": "till"})
    study = study_of(grid("ab", DAYS[:5]), [join], features={"formulas": {"stays": "is_missing(till)"}})
    ((_, then),) = reader_of(study).read().as_of(pd.Timestamp("2024-01-04")).joins
    assert then["till"].notna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ({"features": {"formulas": {"f": "1 + clse"}}}, r"Did you mean 'close'\?\n    1 \+ clse\n        \^"),
        ({"features": {"formulas": {"close": "x"}}}, "A column has this name too"),
        ({"universe": {"where": "st == 0"}}, "universe.where: 'st' is neither"),
    ],
)
def test_names_are_checked_against_the_headers(config, said):
    with pytest.raises(StudyError, match=said):
        check_formula_names(study_of(ROWS.assign(close=1), **config), Path())


def test_a_file_of_formulas_becomes_part_of_the_config():
    Path("mine.yaml").write_text("_h: x + 1\nf: 2 * _h\n")
    config = {"panel": PANEL, "label": {"column": "x"}, "split": {"holdout_start": "2025-01-01"}}
    Path("config.yaml").write_text(
        yaml.safe_dump(config | {"features": {"sets": [{"path": "mine.yaml"}], "numeric": ["x"]}})
    )
    study = load_study([Path("config.yaml")])
    dumped = study.model_dump(mode="json")
    assert study.features.numeric == ["x", "f"] and dumped["features"]["numeric"] == ["x"]
    assert Study.model_validate(dumped) == study
    np.testing.assert_allclose(built(ROWS, features=dumped["features"])["f"], 2 * (ROWS["x"] + 1))


def test_a_derived_step_that_is_no_feature_may_use_a_helper():
    features = {"formulas": {"_h": "x + 1"}, "derived": [{"name": "d", "op": "log", "of": "_h"}]}
    assert built(ROWS, features=features | {"numeric": ["x"]})["d"].tolist() == close_to(np.log1p(ROWS["x"]))


def test_codes_that_look_like_numbers_are_not_neutralised_on_in_silence():
    rows = grid("abcdef", DAYS[:1]).assign(sector=[801010, 801020, 801950] * 2)
    with pytest.warns(StudyWarning, match="'sector' as a quantity"):
        rows_with(rows, neutralise=["sector"])
    derived = [{"name": "group", "op": "fill", "of": "sector", "value": "unknown"}]
    left = rows_with(rows, neutralise=["group"], derived=derived)["x"]
    assert left.tolist() == close_to(rows["x"] - rows.groupby("sector")["x"].transform("mean"))


def rows_with(rows, **features):
    study = study_of(rows, features={"numeric": ["x"], **features})
    return feature_rows(panel_of(study), study.panel, study.features)
