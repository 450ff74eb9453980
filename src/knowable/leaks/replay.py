"""Builds the study again from only what was known on a date, and sees which features change."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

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
        then = _as_known_on(date, sources, study)
        past = real[real.index.get_level_values("feature_date") <= date]
        found = {
            name: _compare(date, past[name], then[name].reindex(past.index), name in random) for name in real
        }
        comparisons += [
            asdict(comparison) | _inherited(name, found, study.features.derived)
            for name, comparison in found.items()
        ]
        # The refit takes a leaking feature from the replay. The others it takes as they are, lest rounding
        # within the tolerance, or a random draw, pass for a leak of the model.
        kept = used[used.index.get_level_values("feature_date") <= date]
        replaced = {name: then[name] for name in found if found[name].status == "leak"}
        is_known = (then["label_available_date"] < date).reindex(kept.index, fill_value=False)
        label = then["label"].reindex(kept.index).where(is_known & (kept["label_available_date"] < date))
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


def _as_known_on(date: pd.Timestamp, sources: Sources, study: Study) -> pd.DataFrame:
    label = study.label
    assert label
    known = Sources(
        sources.panel[sources.panel[study.panel.date] <= date].reset_index(drop=True),
        [
            table[table[KNOWN_FROM] + pd.Timedelta(days=join.lag_days) <= date] if join.known_from else table
            for join, table in zip(study.joins, sources.joins, strict=True)
        ],
    )

    def without_later_outcomes(frame: pd.DataFrame) -> pd.DataFrame:
        is_known = known_on(frame, study.panel, label) <= date
        return frame.assign(
            **{name: frame[name].where(is_known) for name in (label.column,) if name in frame}
        )

    frame = build_panel(known, study, without_later_outcomes if label.kind == "outcome" else None)
    labels = labels_of(frame, study.panel, label)[["label", "label_available_date"]].astype({"label": float})
    return feature_rows(frame, study.panel, study.features).join(labels).set_index(KEYS)


def _compare(date: pd.Timestamp, real: pd.Series, replayed: pd.Series, is_random: bool) -> Comparison:
    day, name = f"{date:%Y-%m-%d}", str(real.name)
    if is_random or (real.isna().all() and replayed.isna().all()):
        return Comparison(day, name, 0, 0, "random" if is_random else "untested")
    return compared(day, name, real, replayed)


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


def _inherited(name: str, found: dict[str, Comparison], steps: list[Derived]) -> dict[str, str]:
    """A built-in op leaks only through a python feature before it, which is then the one to mend."""
    by_name, pending = {step.name: step for step in steps}, [name]
    while pending and found[name].status == "leak":
        if step := by_name.get(pending.pop()):
            if step.function:
                return {"function": step.function}
            pending += filter(None, [*step.of, step.within])
    return {}
