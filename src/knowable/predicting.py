"""Scores rows that have no label yet, through the study's own feature code and saved pipeline."""

import datetime as dt
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from knowable.artifacts import read_frame
from knowable.errors import StudyError, listing
from knowable.modelling.inspection import scorecard_of
from knowable.modelling.saving import load_pipeline
from knowable.modelling.tasks import TASKS
from knowable.panel.build import build_panel, feature_rows
from knowable.panel.sources import SourceReader, Sources
from knowable.reading.table import column_names, find_column
from knowable.runs.saved_model import FOLDS, PIPELINE, SavedModel
from knowable.settings.columns import source_columns
from knowable.settings.data import Panel
from knowable.settings.features import CROSS_SECTION_OPS, PAST_OPS, Features
from knowable.settings.study import Study
from knowable.splits.partition import Partition


@dataclass(frozen=True)
class Scored:
    table: pd.DataFrame
    notes: list[str]


def predict(model: SavedModel, date: dt.date | None = None, file: Path | None = None) -> Scored:
    """The panel's last date, or a new file's rows; `date` narrows either to one date."""
    pipeline = load_pipeline(model.folder / PIPELINE)
    study = _for_scoring(model.study, pipeline["encode"].selected_)
    if date and not study.panel.date:
        raise StudyError("This study's rows have no dates, so --date has no meaning.")
    decision = Partition.from_frame(read_frame(model.folder / FOLDS)).final.decision_date
    sources, is_asked = _sources(study, file, model.folder)
    rows = feature_rows(build_panel(sources, study), study.panel, study.features)
    notes = [
        model.description
        + (f", fitted on what was known before {decision:%Y-%m-%d}." if study.panel.date else ".")
    ]
    if study.panel.date:
        dates = sources.panel[study.panel.date]
        is_asked &= _on_dates(dates[is_asked], decision, date, file, notes).reindex(
            dates.index, fill_value=False
        )
    elif not file:
        notes.append("With no dates and no --input, every row is scored, those of the training set too.")
    peers, rows = rows["feature_date"].value_counts(), rows[is_asked[rows.index]]
    if outside := is_asked.sum() - len(rows):
        notes.append(f"{outside:,} row(s) are outside the study's universe, and were not scored.")
    if rows.empty:
        raise StudyError(f"None of the {outside:,} row(s) to score is in the study's universe.")
    if relative := [step.name for step in study.features.derived if step.op in CROSS_SECTION_OPS]:
        fewest = peers[rows["feature_date"]].min()
        notes.append(f"{listing(relative)}: each row is compared with {fewest:,} or more of its date.")

    for feature, count in pipeline["encode"].unseen(rows).items():
        notes += [f"{count:,} row(s) have a category of {feature!r} unseen in training."] * bool(count)
    for feature in pipeline["encode"].selected_:
        notes += [f"{feature!r} is missing in every scored row."] * bool(rows[feature].isna().all())
    table = rows[["entity", "feature_date"]].assign(
        probability=TASKS[study.preparation.task].scores(pipeline, rows)
    )
    if card := scorecard_of(pipeline, study.scorecard):
        table["score"] = card.score(rows)
    if not study.panel.entity:  # its entity is its row number in the file
        table = table.sort_values("entity", key=lambda numbers: numbers.astype(int))
    return Scored(table.rename(columns={"feature_date": "date"}), notes)


def _for_scoring(study: Study, selected: list[str]) -> Study:
    """New rows have no outcome to filter on, and come after the universe's end."""
    assert study.label
    unknown = study.label.outcome_columns
    filters = {
        key: [rule for rule in getattr(study.universe, key) if rule.column not in unknown]
        for key in ("keep", "drop")
    }
    universe = study.universe.model_copy(update=filters | {"end": None})
    return study.model_copy(update={"universe": universe, "features": _only(selected, study.features)})


def _only(selected: list[str], features: Features) -> Features:
    """A new file need not have the columns behind features that were screened out."""
    if features.has_python:  # which may read any of them
        return features
    needed = set(selected)
    for step in reversed(features.derived):
        needed |= {*step.of, *filter(None, [step.within])} if step.name in needed else set()
    return Features(
        derived=[step for step in features.derived if step.name in needed],
        numeric=[name for name in features.numeric if name in selected],
        categorical=[name for name in features.categorical if name in selected],
    )


def _sources(study: Study, file: Path | None, folder: Path) -> tuple[Sources, pd.Series]:
    """The sources, and which rows of their panel were asked about."""
    panel, plan = study.panel, study.read_plan
    if not file:
        whole = SourceReader(study.sources, plan, folder).read()
        return whole, pd.Series(True, whole.panel.index)
    unlabelled = replace(plan, columns=source_columns(study.features, study.universe, None), since=None)
    laid_out = _laid_out_like(panel, file)
    for key in filter(None, (panel.entity, panel.date)):
        if not find_column(key, column_names(laid_out)):
            raise StudyError(f"{file} has no column {key!r}. New rows need the panel's id and date columns.")
    new = SourceReader(study.sources | {"panel": laid_out}, unlabelled, folder).read()
    needs_others = any(
        step.op in (*PAST_OPS, *CROSS_SECTION_OPS, "python") for step in study.features.derived
    )
    if not (needs_others and panel.entity and panel.date):
        return new, pd.Series(True, new.panel.index)
    # The study's own panel supplies the past and the peers that the new file lacks.
    own = SourceReader(study.sources, plan, folder).read().panel
    theirs, ours = (
        pd.MultiIndex.from_arrays(
            [
                rows[panel.entity],
                panel.calendar.numbers(rows[panel.date]) if panel.calendar else rows[panel.date],
            ]
        )
        for rows in (own, new.panel)
    )
    both = pd.concat([own[~theirs.isin(ours)].assign(_is_new=False), new.panel.assign(_is_new=True)])
    both = both.sort_values([panel.entity, panel.date], ignore_index=True)
    is_new = both.pop("_is_new")
    return replace(new, tables=new.tables | {"panel": both}), is_new


def _laid_out_like(panel: Panel, file: Path) -> Panel:
    """A file of another format keeps the panel's keys and markers, and has its own layout detected."""
    is_alike = file.suffix.lower() == Path(panel.path).suffix.lower()
    keys = ["key", "columns", "wide", "encoding", "separator", "decimal", "date_format"]
    layout = {} if is_alike else Panel(path=panel.path).model_dump(include=set(keys))
    return panel.model_copy(update=layout | {"path": str(file.absolute())})


def _on_dates(
    dates: pd.Series, decision: pd.Timestamp, date: dt.date | None, file: Path | None, notes: list[str]
) -> pd.Series:
    latest = pd.Timestamp(date) if date else dates.max()
    if latest < decision:
        raise StudyError(
            f"{latest:%Y-%m-%d} is earlier than the model's decision date, {decision:%Y-%m-%d}: it was "
            "fitted on labels that were not known by then. Score a later date."
        )
    if file and not date:
        if early := (dates < decision).sum():
            notes.append(f"{early:,} row(s) are dated before the model's decision date, and were not scored.")
        return dates >= decision
    if not (dates == latest).any():
        nearest = dates[(dates - latest).abs().idxmin()]
        raise StudyError(f"No row is dated {latest:%Y-%m-%d}. The nearest date is {nearest:%Y-%m-%d}.")
    return dates == latest
