"""Scores for rows that have no label yet, from a study's saved model or from one refitted for their date."""

import datetime as dt
from pathlib import Path

from knowable.predicting import Scored
from knowable.runs.saved_model import SavedModel


def score(
    model: SavedModel, date: dt.date | None = None, file: Path | None = None, refit: bool = False
) -> Scored:
    from knowable.scoring import classes, factors

    has_factors = model.study.label and model.study.label.task == "factors"
    return (factors if has_factors else classes).score(model, date, file, refit)
