from knowable.simulation.bars import simulate_bars
from tests.studies import Folder

FORMULAS = {
    "_close": "close * adjustment(close, preclose)",
    "reversal": "-change(_close, 5)",
    "cheap": "1 / pb",
    "swing": "ts_skew(volume, 20)",
}
RETURNS = {
    "panel": {"path": "bars.parquet", "entity": "code", "date": "date"},
    "universe": {"where": "trading == 1"},
    "features": {"formulas": FORMULAS, "numeric": ["turnover"]},
    "label": {
        "kind": "return",
        "price": "_close",
        "horizons": [1, 5],
        "exit_wait": 2,
        "can_enter": "trading",
        "cost": 0.002,
    },
    "split": {"holdout_start": "2025-07-01", "folds": 2, "validation_months": 2},
}
FACTORS = ["turnover", "reversal", "cheap", "swing"]


def with_formulas(**formulas):
    return RETURNS | {"features": RETURNS["features"] | {"formulas": FORMULAS | formulas}}


def of_bars(path):
    study = Folder(path)
    study.config = RETURNS
    simulate_bars(60, 520, 0.06, seed=1).to_parquet(study / "bars.parquet")
    return study
