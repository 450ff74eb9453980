"""Scores for rows that have no label yet, from a study's saved model or from one refitted for their date."""

import datetime as dt
from importlib import import_module
from pathlib import Path

from knowable.runs.saved_model import SavedModel
from knowable.scoring.asked import Scored


def score(
    model: SavedModel, date: dt.date | None = None, file: Path | None = None, refit: bool = False
) -> Scored:
    """By the module of its task's name."""
    assert model.study.label
    return import_module(f"{__name__}.{model.study.label.task}").score(model, date, file, refit)
