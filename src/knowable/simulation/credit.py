"""A simulated loan book."""

import numpy as np
import pandas as pd

EXTRACTED = pd.Timestamp("2025-12-31")
PURPOSES = {"consolidation": 0.0, "car": -0.5, "home": -0.3, "education": 0.2, "business": 1.0}
NO_BUREAU_RECORD = -1


def simulate_loans(entities: int, signal: float, seed: int) -> pd.DataFrame:
    """`signal` scales the log-odds that the features explain: 0 is none, and 0.5 an ordinary scorecard's."""
    rng = np.random.default_rng(seed)
    issued = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.sort(rng.integers(0, 1826, entities)), unit="D")
    bureau, burden, wealth = rng.standard_normal((3, entities))
    age, enquiries = rng.integers(21, 66, entities), rng.poisson(np.exp(0.2 - 0.4 * bureau))
    purpose = rng.choice(list(PURPOSES), entities, p=[0.45, 0.2, 0.2, 0.05, 0.1])
    risk = -0.7 * bureau + 0.45 * burden - 0.3 * wealth + 0.15 * enquiries + ((age - 45) / 25) ** 2
    risk += pd.Series(purpose).map(PURPOSES).to_numpy()
    defaults = rng.logistic(size=entities) < -2 + 2 * signal * (risk - risk.mean())
    defaulted = pd.Series(issued + pd.to_timedelta(rng.integers(60, 480, entities), unit="D"))
    defaulted = defaulted.where(defaults & (defaulted <= EXTRACTED))
    income = pd.Series(np.exp(11 + 0.5 * wealth).round(-2))
    return pd.DataFrame(
        {
            "loan_id": [f"L{number:07}" for number in range(1, entities + 1)],
            "issued": issued,
            "amount": np.exp(9.3 + 0.3 * wealth + 0.5 * rng.standard_normal(entities)).round(-2),
            "age": age,
            "income": income.mask(rng.random(entities) < 0.06),
            "debt_to_income": np.exp(-1.4 + 0.45 * burden).round(3),
            "bureau_score": np.where(rng.random(entities) < 0.05, NO_BUREAU_RECORD, 660 + 55 * bureau).astype(
                int
            ),
            "enquiries": enquiries,
            "purpose": purpose,
            "housing": rng.choice(["rent", "mortgage", "own"], entities, p=[0.45, 0.4, 0.15]),
            "status": np.where(defaulted.notna(), "default", "good"),
            "default_date": defaulted,
        }
    )
