"""Scores rows that have no label yet, through the study's own feature code and saved pipeline."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from knowable.artifacts import read_frame
from knowable.audits.surprises import warn_of_surprises
from knowable.errors import StudyError, listing
from knowable.modelling.inspection import scorecard_of
from knowable.modelling.saving import load_pipeline
from knowable.modelling.tasks import TASKS
from knowable.notices import suggestion, warn
from knowable.panel.build import build_panel, feature_rows
from knowable.panel.sources import SourceReader, Sources
from knowable.reading.table import column_names, find_column, read_table
from knowable.runs.queries import afresh
from knowable.runs.saved_model import FOLDS, PIPELINE, ROWS, SavedModel
from knowable.settings.columns import ReadPlan, formula_names, formulas_in_use
from knowable.settings.data import IS_NEW, Source
from knowable.settings.features import CROSS_SECTION_OPS, PAST_OPS, Features
from knowable.settings.study import Study
from knowable.splits.partition import Partition

S = TypeVar("S", bound=Source)


@dataclass(frozen=True)
class Scored:
    table: pd.DataFrame
    notes: list[str]


def predict(
    model: SavedModel, date: dt.date | None = None, file: Path | None = None, refit: Any = None
) -> Scored:
    """The panel's last date, or a new file's rows; `date` narrows either to one date."""
    pipeline = refit or load_pipeline(model.folder / PIPELINE)
    study = for_scoring(model.study, selected := pipeline["encode"].selected_)
    final = Partition.from_frame(read_frame(model.folder / FOLDS)).final
    known = f", fitted on what was known before {final.decision_date:%Y-%m-%d}" if study.panel.date else ""
    notes = [f"{model.description}{known}."]
    frame, sources, rescaled = new_panel(study, file, model.folder, notes)
    rows = asked_rows(frame, sources, study, final.decision_date, date, file, notes)
    for feature, count in pipeline["encode"].unseen(rows).items():
        notes += [f"{count:,} row(s) have a category of {feature!r} unseen in training."] * bool(count)
    for feature in selected:
        notes += [f"{feature!r} is missing in every scored row."] * bool(rows[feature].isna().all())
    warn_of_surprises(rows[selected], read_frame(model.folder / ROWS, selected).iloc[final.fit])
    if file:
        _warn_of_other_units(rescaled, study, model.folder)
    scores = TASKS[study.preparation.task].scores(pipeline, rows)
    results = pd.DataFrame({"probability": scores})
    if card := scorecard_of(pipeline, study.scorecard):
        results = card.scored(card.locate(rows)).assign(probability=scores)
    return Scored(with_keys(results, rows, study), notes)


def new_panel(
    study: Study, file: Path | None, folder: Path, notes: list[str], alone: bool = False
) -> tuple[pd.DataFrame, Sources, Counter[str]]:
    """The panel with the file's rows, or those `alone`; its sources; and the cells that carried a unit."""
    has_history = not alone and needs_other_rows(study)
    with afresh(study, folder, notes.append, ["panel"] if file and not has_history else []) as current:
        sources, rescaled = _sources(current, file, folder, alone)
    return build_panel(sources, study), sources, rescaled


def asked_rows(
    frame: pd.DataFrame,
    sources: Sources,
    study: Study,
    decision: pd.Timestamp,
    date: dt.date | None,
    file: Path | None,
    notes: list[str],
) -> pd.DataFrame:
    """The features of the rows to score. The notes gain what was left out."""
    if date and not study.panel.date:
        raise StudyError("This study's rows have no dates, so --date has no meaning.")
    rows, is_asked = feature_rows(frame, study.panel, study.features), frame[IS_NEW]
    if study.panel.date:
        on_dates = _on_dates(frame.loc[is_asked, study.panel.date], decision, date, file, notes)
        is_asked = on_dates.reindex(frame.index, fill_value=False)
    elif not file:
        notes.append("With no dates and no --input, every row is scored, those of the training set too.")
    peers, rows = rows["feature_date"].value_counts(), rows[is_asked[rows.index]]
    if outside := is_asked.sum() - len(rows):
        notes.append(f"{outside:,} row(s) are outside the study's universe, and were not scored.")
    if rows.empty:
        raise StudyError(f"None of the {outside:,} row(s) to score is in the study's universe.")
    if study.events:
        from knowable.panel.event_features import warn_of_missed_events

        warn_of_missed_events(frame.loc[rows.index], sources, study)
        notes += [f"The events of {one.name!r} are from {one.url_from or one.path}." for one in study.events]
    if relative := _relative(study.features):
        fewest = peers[rows["feature_date"]].min()
        notes.append(f"{listing(relative)}: each row is compared with {fewest:,} or more of its date.")
    return rows


def with_keys(results: pd.DataFrame, rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    table = rows[["entity", "feature_date"]].join(results.set_axis(rows.index))
    if not study.panel.entity:  # its entity is its row number in the file
        table = table.sort_values("entity", key=lambda numbers: numbers.astype(int))
    return table.rename(columns={"feature_date": "date"})


def _relative(features: Features) -> list[str]:
    if features.neutralise or features.normalise != "none":
        return features.numeric
    formulas = features.program().features if features.has_formulas else []
    relative = [
        name for name in formulas if name in features.names and features.program().uses_cross_section(name)
    ]
    relative = features.numeric if features.is_adjusted_by_date else relative
    return [*relative, *(step.name for step in features.derived if step.op in CROSS_SECTION_OPS)]


def _warn_of_other_units(rescaled: Counter[str], study: Study, folder: Path) -> None:
    """45% is read as 0.45, which is no longer the 45 of a training file without the sign."""
    if not rescaled:
        return
    own: Counter[str] = Counter()
    with suppress(StudyError, OSError):  # the training file may be gone
        read_table(study.panel, dict.fromkeys(rescaled, "number"), folder=folder, rescaled=own)
    for column in sorted(rescaled.keys() - own.keys()):
        warn("new_unit", column=column, rows=rescaled[column])


def for_scoring(study: Study, selected: list[str]) -> Study:
    """New rows have no outcome to filter on, weight or benchmark, and come after the universe's end."""
    assert study.label
    unknown = study.label.outcome_columns
    filters = {
        key: [rule for rule in getattr(study.universe, key) if rule.column not in unknown]
        for key in ("keep", "drop")
    }
    universe = study.universe.model_copy(update=filters | {"end": None})
    features = _only(selected, study.features)
    used = formulas_in_use(features, universe, study.label).aggregates().values() if study.events else []
    events = [table for table in study.events if any(one.events == table.name for one in used)]
    panel = study.panel.model_copy(update={"weight": None})
    scale = study.scorecard.model_copy(update={"benchmark": None})
    return study.model_copy(
        update={
            "panel": panel,
            "universe": universe,
            "features": features,
            "events": events,
            "scorecard": scale,
        }
    )


def with_event_files(model: SavedModel, files: Mapping[str, Path]) -> SavedModel:
    """The model, reading these files in place of the tables of events of their names."""
    return replace(model, study=reading_events(model.study, files), own_study=model.study)


def reading_events(study: Study, files: Mapping[str, Path]) -> Study:
    names = [table.name for table in study.events]
    for name in files.keys() - names:
        meant = suggestion(name, names) if names else "This study has none."
        raise StudyError(f"--events: {name!r} is not a table of events. {meant}")
    events = [laid_out_like(one, files[one.name]) if one.name in files else one for one in study.events]
    return study.model_copy(update={"events": events})


def _only(selected: list[str], features: Features) -> Features:
    """A new file need not have the columns behind features that were screened out."""
    if features.has_python:  # which may read any of them
        return features
    needed = features.behind([*selected, *features.neutralise])
    narrowed = {
        key: [name for name in getattr(features, key) if name in selected]
        for key in ("numeric", "categorical")
    }
    return features.model_copy(
        update=narrowed | {"derived": [s for s in features.derived if s.name in needed]}
    )


def _sources(
    study: Study, file: Path | None, folder: Path, alone: bool = False
) -> tuple[Sources, Counter[str]]:
    """The sources, whose panel says which rows were asked about, and the new cells that carried a unit."""
    panel, plan = study.panel, study.read_plan
    if not plan.others:  # only a python feature could want the label's columns
        plan = replace(plan, columns=_unlabelled(study).columns)
    reader = SourceReader(study.sources, plan, folder) if not file else _reader_of(file, study, folder)
    sources = reader.read()
    rows = sources.panel.assign(**{IS_NEW: True})
    if file and panel.entity and panel.date and not alone and needs_other_rows(study):
        # The study's own panel supplies the past and the peers that the new file lacks.
        own, calendar = SourceReader(study.sources, plan, folder).rows(), panel.calendar
        theirs, ours = (
            pd.MultiIndex.from_arrays(
                [
                    one[panel.entity],
                    calendar.numbers(one[panel.date])
                    if calendar and not plan.every_date
                    else one[panel.date],
                ]
            )
            for one in (own, rows)
        )
        if _has_windows(study):
            _warn_of_a_gap(own[panel.date], rows[panel.date])
        rows = pd.concat([own[~theirs.isin(ours)].assign(**{IS_NEW: False}), rows])
        rows = rows.sort_values([panel.entity, panel.date], ignore_index=True)
    return replace(sources, tables=sources.tables | {"panel": rows}), reader.rescaled


def _reader_of(file: Path, study: Study, folder: Path) -> SourceReader:
    laid_out = laid_out_like(study.panel, file)
    for key in filter(None, (study.panel.entity, study.panel.date)):
        if not find_column(key, column_names(laid_out)):
            raise StudyError(f"{file} has no column {key!r}. New rows need the panel's id and date columns.")
    return SourceReader(study.sources | {"panel": laid_out}, replace(_unlabelled(study), since=None), folder)


def _unlabelled(study: Study) -> ReadPlan:
    """Without the columns that only the label needs. The others are read as they were in training."""
    plan, fewer = study.read_plan, study.model_copy(update={"label": None}).read_plan
    columns = {name: kind for name, kind in plan.columns.items() if name in fewer.columns}
    return replace(plan, columns=columns, events=fewer.events)


def needs_other_rows(study: Study) -> bool:
    assert study.label
    features = study.features
    if features.is_adjusted_by_date or study.label.task == "factors":  # whose buckets are ranks
        return True
    if not all(features.program(study.expressions).is_row_by_row(name) for name in _formulas_used(study)):
        return True
    return any(step.op in (*PAST_OPS, *CROSS_SECTION_OPS, "python") for step in features.derived)


def _has_windows(study: Study) -> bool:
    return any(study.features.program(study.expressions).uses_time(name) for name in _formulas_used(study))


def _formulas_used(study: Study) -> list[str]:
    names = formula_names(study.features, None) if study.features.has_formulas else []
    return [*names, *study.expressions.keys() & {"universe.where"}]


def _warn_of_a_gap(own: pd.Series, new: pd.Series) -> None:
    """A window counts the dates that there are, so it would reach across those that neither file has."""
    usual = own.drop_duplicates().sort_values().diff().max()
    dates = pd.concat([own, new]).drop_duplicates().sort_values(ignore_index=True)
    if (is_after_a_gap := (dates.diff() > usual) & (dates > own.max())).any():
        first = is_after_a_gap.idxmax()
        warn("gap_before_new_rows", last=dates[first - 1], next=dates[first])


def laid_out_like(source: S, file: Path) -> S:
    """A file of another format keeps the source's keys and markers, and has its own layout detected."""
    is_alike = file.suffix.lower() == Path(source.path).suffix.lower()
    keys = ["key", "columns", "wide", "encoding", "separator", "decimal", "date_format"]
    layout = {} if is_alike else Source(path=source.path).model_dump(include=set(keys))
    return source.model_copy(update=layout | {"path": str(file.absolute()), "url_from": None})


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
