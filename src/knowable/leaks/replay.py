"""Builds the study again from only what was known on a date, and sees which features change."""

import warnings
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from knowable.errors import StudyError, StudyWarning
from knowable.panel.build import build_panel, feature_rows
from knowable.panel.labelled import labels_of
from knowable.panel.outcome import known_on
from knowable.panel.sources import KNOWN_FROM, Sources
from knowable.settings.features import Derived
from knowable.settings.study import Study

KEYS = ["entity", "feature_date"]
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Comparison:
    decision_date: str
    subject: str
    rows_compared: int
    rows_changed: int
    status: str  # clean, leak, untested or random
    cause: str | None = None
    example: dict[str, Any] | None = None


def replay(
    sources: Sources, rows: pd.DataFrame, dates: list[pd.Timestamp], study: Study
) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    """Each feature's comparison at each date, and the rows as each date knew them."""
    real = _features(build_panel(sources, study), study)
    again = _features(build_panel(sources, study), study) if study.features.has_python else real
    random = [name for name in real if differs(real[name], again[name]).any()]
    used = rows.set_index(KEYS)
    comparisons, replayed = [], []
    for date in dates:
        then, with_outcomes = _as_known_on(date, sources, study)
        past = real[real.index.get_level_values("feature_date") <= date]
        sides = past, then.reindex(past.index), with_outcomes.reindex(past.index)
        found = {name: _compare(date, name in random, *(side[name] for side in sides)) for name in real}
        comparisons += [asdict(each) | _to_mend(each, study.features.derived) for each in found.values()]
        # The refit takes a leaking feature from the replay. The others it takes as they are, lest rounding
        # within the tolerance, or a random draw, pass for a leak of the model.
        kept = used[used.index.get_level_values("feature_date") <= date]
        replaced = {name: then[name] for name in found if found[name].status == "leak"}
        labels = with_outcomes.reindex(kept.index)
        is_known = (labels["label_available_date"] < date) & (kept["label_available_date"] < date)
        label = labels["label"].where(is_known)
        replayed.append(kept.assign(**replaced, label=label).reset_index().assign(_decision_date=date))
    return comparisons, pd.concat(replayed)


def differs(real: pd.Series, replayed: pd.Series) -> pd.Series:
    if real.dtype.kind == "f":
        return ~pd.Series(
            np.isclose(replayed, real, rtol=TOLERANCE, atol=_noise(real), equal_nan=True), real.index
        )
    return (real != replayed) & (real.notna() | replayed.notna())


def _noise(values: pd.Series) -> float:
    """Rounding leaves a true zero a little off, which no relative tolerance forgives."""
    return 1e-14 * values.abs().median() if values.notna().any() else 0


def _features(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    return feature_rows(frame, study.panel, study.features).set_index(KEYS)


def _as_known_on(date: pd.Timestamp, sources: Sources, study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The features from the sources cut at `date`; then with labels, and with later outcomes in view."""
    assert study.label
    known = Sources(
        sources.panel[sources.panel[study.panel.date] <= date].reset_index(drop=True),
        [
            table[table[KNOWN_FROM] + pd.Timedelta(days=join.lag_days) <= date] if join.known_from else table
            for join, table in zip(study.joins, sources.joins, strict=True)
        ],
    )
    # The real run has given these warnings, with the right counts.
    with warnings.catch_warnings(action="ignore", category=StudyWarning):
        try:
            frame = concealed = build_panel(known, study)
            if study.label.kind == "outcome" and study.features.derived:
                concealed = build_panel(known, study, partial(_without_later_outcomes, date, study))
        except StudyError as error:
            raise StudyError(f"In the leak replay, whose data stop at {date:%Y-%m-%d}: {error}") from None
        labels = labels_of(frame, study.panel, study.label)[["label", "label_available_date"]]
    with_outcomes = feature_rows(frame, study.panel, study.features).join(labels.astype({"label": float}))
    with_outcomes = with_outcomes.set_index(KEYS)
    return with_outcomes if concealed is frame else _features(concealed, study), with_outcomes


def _without_later_outcomes(date: pd.Timestamp, study: Study, frame: pd.DataFrame) -> pd.DataFrame:
    label = study.label
    assert label
    is_known = {label.column: known_on(frame, study.panel, label) <= date}
    if label.event_date:
        is_known[label.event_date] = frame[label.event_date] <= date
    return frame.assign(**{name: frame[name].where(is_known[name]) for name in is_known if name in frame})


def _compare(
    date: pd.Timestamp, is_random: bool, real: pd.Series, replayed: pd.Series, with_outcomes: pd.Series
) -> Comparison:
    day, name = f"{date:%Y-%m-%d}", str(real.name)
    if is_random or (real.isna().all() and replayed.isna().all()):
        return Comparison(day, name, 0, 0, "random" if is_random else "untested")
    found = compared(day, name, real, replayed)
    return replace(found, cause="labels") if found.cause and not differs(real, with_outcomes).any() else found


def compared(day: str, subject: str, real: pd.Series, replayed: pd.Series) -> Comparison:
    changed = differs(real, replayed)
    if not changed.any():
        return Comparison(day, subject, len(real), 0, "clean" if len(real) else "untested")
    dates = real.index.get_level_values("feature_date")
    if replayed[changed].isna().all():
        cause = "later_row"
    else:
        cause = (
            "whole_sample" if dates[changed].min() == dates[real.notna() | changed].min() else "later_window"
        )
    entity, date = key = changed.idxmax()
    values = [None if pd.isna(side[key]) else side[[key]].tolist()[0] for side in (real, replayed)]
    example = {"entity": entity, "date": f"{date:%Y-%m-%d}", "real": values[0], "replayed": values[1]}
    return Comparison(day, subject, len(real), int(changed.sum()), "leak", cause, example)


def _to_mend(found: Comparison, steps: list[Derived]) -> dict[str, str]:
    """A built-in op reads later rows only through a python feature before it, which is the one to mend."""
    needed, functions = {found.subject}, []
    for step in reversed(steps):
        if step.name in needed:
            needed.update(filter(None, [*step.of, step.within]))
            functions += [step.function] if step.function else []
    return {"function": " or ".join(reversed(functions))} if functions and found.status == "leak" else {}
