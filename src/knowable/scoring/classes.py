"""Probabilities."""

import datetime as dt
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from knowable.errors import StudyWarning
from knowable.modelling.tasks import TASKS
from knowable.panel.build import build_panel
from knowable.panel.labelled import labelled_rows
from knowable.panel.sources import SourceReader
from knowable.predicting import Scored, predict
from knowable.runs.queries import afresh
from knowable.runs.saved_model import SavedModel
from knowable.splits.purge import known_before


def score(model: SavedModel, date: dt.date | None, file: Path | None, refit: bool) -> Scored:
    if not refit:
        return predict(model, date, file)
    study = model.own_study or model.study
    study = study.model_copy(update={"universe": study.universe.model_copy(update={"end": None})})
    assert study.label
    with warnings.catch_warnings(action="ignore", category=StudyWarning):  # the run has given these
        decision = predict(model, date, file).table["date"].min()
        with afresh(study, model.folder, lambda _: None, skipped=[]) as current:
            frame = build_panel(SourceReader(current.sources, current.read_plan, model.folder).read(), study)
        rows = labelled_rows(frame, study.panel, study.features, study.label)
    if pd.notna(decision):
        dates, available = (np.asarray(rows[name]) for name in ("feature_date", "label_available_date"))
        rows = rows.iloc[
            known_before(decision, dates, available, study.split.window_months, study.split.embargo_days)
        ]
    preparation = study.search_preparation
    scored = predict(model, date, file, TASKS[preparation.task].fit(rows, model.chosen, preparation))
    known = f" that were available before {decision:%Y-%m-%d}" if pd.notna(decision) else ""
    return Scored(
        scored.table,
        [f"{model.description}, refitted on the {len(rows):,} labels{known}.", *scored.notes[1:]],
    )
