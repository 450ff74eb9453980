import datetime as dt

import numpy as np
import pandas as pd
import pytest

from knowable.drafting.config import draft_config
from knowable.settings.loading import load_study


@pytest.fixture
def drafted(tmp_path):
    def draft(frame, name="data.csv"):
        if frame is not None:
            frame.to_csv(tmp_path / name, index=False)
        text = draft_config(tmp_path / name, f"my data/{name}")
        (tmp_path / "config.yaml").write_text(text, encoding="utf-8")
        return load_study([tmp_path / "config.yaml"]), text

    return draft


def stock_panel(dates):
    frame = pd.merge(pd.Series(range(12), name="n"), pd.Series(dates, name="day"), how="cross")
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "序号": range(len(frame)),
            "证券代码": frame["n"].map("{:06}".format),
            "证券简称": frame["n"].map("公司{}".format),
            "上市日期": "2001-05-08",
            "交易日期": frame["day"].dt.strftime("%Y%m%d"),
            "行业": np.where(frame["n"] % 2, "银行", "钢铁"),
            "市盈率": random.normal(20, 5, len(frame)),
            "总市值": random.lognormal(20, 1, len(frame)),
        }
    )


@pytest.fixture
def loans():
    random, rows = np.random.default_rng(0), 600
    return pd.DataFrame(
        {
            "LoanID": random.permutation(rows) + 1000,
            "issue_d": pd.date_range("2015-01-01", periods=60, freq="MS").repeat(10).strftime("%b-%Y"),
            "amount": random.integers(1, 40, rows) * 500,
            "grade": random.choice(["A", "B", "None"], rows),
            "story": [f"I need it for reason {row}" for row in range(rows)],
            "recoveries": random.random(rows),
            "status": random.choice(["Fully Paid", "Charged Off", "Current"], rows),
        }
    )


@pytest.mark.parametrize(
    ("dates", "frequency", "horizon", "holdout"),
    [
        (pd.date_range("2015-01-01", "2020-03-31", freq="QE"), "quarter", 3, dt.date(2019, 1, 1)),
        (pd.bdate_range("2023-01-01", "2024-09-30"), "month", 1, dt.date(2024, 5, 1)),
        (pd.date_range("2010-01-01", "2020-03-31", freq="W-FRI"), "quarter", 3, dt.date(2018, 1, 1)),
        (pd.date_range("2010-01-01", "2020-12-31", freq="YE"), "quarter", 12, dt.date(2018, 10, 1)),
    ],
)
def test_a_stock_panel_gets_a_rank_label(drafted, dates, frequency, horizon, holdout):
    study, _ = drafted(stock_panel(dates))
    assert (study.panel.path, study.panel.entity, study.panel.date) == (
        "my data/data.csv",
        "证券代码",
        "交易日期",
    )
    assert (study.label.kind, study.label.column) == ("top_quantile", "总市值")
    assert (study.panel.frequency, study.label.horizon_months) == (frequency, horizon)
    assert study.split.holdout_start == holdout
    assert (study.features.numeric, study.features.categorical) == (["市盈率"], ["行业"])


def test_a_loan_book_gets_an_outcome(drafted, loans):
    study, text = drafted(loans)
    assert (study.panel.entity, study.panel.date, study.label.column) == ("LoanID", "issue_d", "status")
    assert (study.label.positive, study.label.negative) == (["Charged Off"], ["Fully Paid"])
    assert (study.label.horizon_months, study.split.holdout_start) == (12, dt.date(2018, 12, 1))
    assert (study.features.numeric, study.features.categorical) == (["amount"], ["grade"])
    assert "# Left out: recoveries (may be recorded after the outcome)" in text
    confirmed = {line.split(":")[0].strip() for line in text.splitlines() if "  # CONFIRM" in line}
    assert {"entity", "date", "column", "positive", "horizon_months", "holdout_start"} <= confirmed


@pytest.mark.parametrize("name", ["last_pymnt_d", "DefaultDate", "违约日期"])
def test_a_final_status_is_dated_by_the_books_own_column(drafted, loans, name):
    assert "# event_date: COLUMN" in drafted(loans)[1]
    study, _ = drafted(loans.assign(**{name: loans["issue_d"], "issue_year": loans["issue_d"].str[-4:]}))
    assert (study.panel.date, study.label.event_date) == ("issue_d", name)
    assert study.features.names == ["amount", "grade"]


def test_any_name_survives_the_yaml(drafted, loans):
    names = ["null", "no", "a: b", "#1", "[x]", 'it\'s "so"', "ROE\n[单位]%", "010", "a\\b", "*"]
    study, _ = drafted(
        pd.DataFrame(dict.fromkeys(names, loans["amount"]) | {"label": loans["amount"] > 9000})
    )
    assert study.features.numeric == names
    assert (study.panel.date, study.label.column, study.label.positive) == (None, "label", ["True"])


def test_what_cannot_be_told_is_left_to_the_user(drafted, loans):
    study, text = drafted(loans[["amount"]].assign(date=["01/02/2024", "01/03/2024"] * 300))
    assert study.panel.date is None
    assert "Set date_format" in text


def test_a_file_without_a_label_still_loads(drafted, loans):
    _, text = drafted(loans[["story"]])
    assert "column: NAME_THE_OUTCOME  # CONFIRM" in text


def test_the_widest_of_several_sheets_is_drafted(drafted, loans, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as book:
        loans[["story"]].to_excel(book, sheet_name="Read me", index=False)
        loans.to_excel(book, sheet_name="2024", index=False)
    assert drafted(None, "book.xlsx")[0].panel.key == "2024"


@pytest.mark.parametrize("repeats", [1, 2])
def test_ids_and_weights_are_no_features_and_the_draft_ends_in_a_scorecard(drafted, loans, repeats):
    bad = (loans["status"] == "Charged Off").astype(int)
    book = loans[["amount", "grade"]].assign(
        app_id=loans["LoanID"] // repeats, bad=bad, weight=4.75 - 3.75 * bad
    )
    study, text = drafted(book)
    assert (study.features.names, study.label.column) == (["amount", "grade"], "bad")
    assert "# Left out: weight (seems to weigh" in text
    assert study.model.has_scorecard


@pytest.mark.parametrize("frequency", ["D", "ME", "QE"])
@pytest.mark.parametrize("periods", [2, 20])
def test_an_unnamed_column_of_dates_is_found(drafted, tmp_path, frequency, periods):
    panel = stock_panel(pd.date_range("2015-01-01", periods=periods, freq=frequency)).drop(columns="序号")
    panel.set_index("交易日期").rename_axis(None).to_csv(tmp_path / "data.csv")
    study, _ = drafted(None)
    assert (study.panel.entity, study.panel.date) == ("证券代码", "column_1")
