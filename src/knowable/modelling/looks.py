"""Which holdout was looked at, and with which model."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def look(holdout: pd.DataFrame, identity: list[Any], also_seen: Iterable[str] = ()) -> dict[str, str]:
    """Names for the ledger. A dated holdout stays the same one as it grows, or as its universe changes."""
    decision = holdout["feature_date"].min()
    which = sorted(holdout["entity"]) if pd.isna(decision) else f"{decision:%Y-%m-%d}"
    # A few sums tell models apart. Of thousands of rounded rows, some would flip with a solver's last digit.
    probability = holdout["probability"].to_numpy()
    sums = [np.mean(probability * np.cos(wave * np.arange(len(holdout)))) for wave in range(3)]
    names: dict[str, list[Any]] = {
        "holdout": [which, identity],
        "model": [f"{value:z.7f}" for value in (*sums, probability.std())],
    }
    names["model"] += also_seen
    return {key: hashlib.sha256(json.dumps(name).encode()).hexdigest() for key, name in names.items()}
