"""The aggregates that a study's formulas use, and the signs that they are not what was meant."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from knowable.events.aggregates import aggregate_values
from knowable.formulas.tree import Aggregate, Node, bottom_up
from knowable.notices import warn, worded_listing, worded_suggestion
from knowable.panel.joins import key_of
from knowable.panel.keys import is_in
from knowable.panel.matching import misspelt
from knowable.panel.sources import Sources
from knowable.reading.names import folded
from knowable.settings.columns import formulas_in_use
from knowable.settings.data import ENTITY
from knowable.settings.events import LAST_DATE, Events
from knowable.settings.study import Study
from knowable.text import as_text, spelling

FEW = 0.5  # of the keys
STALE_AFTER = pd.Timedelta(days=31)


@dataclass(frozen=True)
class Use:
    events: Events
    table: pd.DataFrame
    keys: pd.Series  # of the rows
    aggregates: dict[str, Aggregate]


def uses(frame: pd.DataFrame, sources: Sources, study: Study) -> Iterator[Use]:
    aggregates = formulas_in_use(study.features, study.universe, study.label).aggregates()
    for name, (events, table) in sources.events.items():
        own = {text: one for text, one in aggregates.items() if one.events == name}
        yield Use(events, table, key_of(frame, events.matched(study.panel)), own)


def aggregate_columns(frame: pd.DataFrame, sources: Sources, study: Study, threads: int = 1) -> pd.DataFrame:
    """Each under its canonical text, which is where the formulas look for it."""
    columns: dict[str, pd.Series] = {}
    dates = frame[study.panel.date]
    for use in uses(frame, sources, study):
        if use.aggregates:
            columns |= aggregate_values(use.aggregates, use.events, use.table, use.keys, dates, threads)
    return pd.DataFrame(columns, frame.index, copy=False)


def warn_of_missed_events(rows: pd.DataFrame, sources: Sources, study: Study) -> None:
    """A row that misses its events looks like one that had none."""
    for use in uses(rows, sources, study):
        ours, theirs = pd.Index(use.keys.dropna().unique()), use.table[ENTITY].cat.categories
        missed = ours[~is_in(ours, theirs)]
        cause = misspelt(missed, theirs[~is_in(theirs, ours)])
        if cause or len(missed) > (1 - FEW) * len(ours):
            warn(
                "few_events",
                file=use.events.path,
                found=len(ours) - len(missed),
                keys=len(ours),
                ours=worded_listing(missed[:3]),
                theirs=worded_listing(theirs[:3]),
                cause=cause or "",
            )
        last = pd.Timestamp(use.table.attrs[LAST_DATE])
        late = rows[study.panel.date] > last + pd.Timedelta(days=use.events.lag_days) + STALE_AFTER
        if use.aggregates and late.any():
            warn("stale_events", file=use.events.path, last=last, rows=late.sum())


def warn_of_absent_text(rows: pd.DataFrame, sources: Sources, study: Study) -> None:
    """A condition with a misspelt value misses its events, and the counts fall short."""
    for use in uses(rows, sources, study):
        trees = [part for one in use.aggregates.values() for part in (one.value, one.where) if part]
        trees += study.label.event_formulas(use.events.name).values() if study.label else []
        for column, wanted in _compared(trees).items():
            held = as_text(use.table[column].drop_duplicates()).dropna().tolist()
            for value in sorted(wanted.difference(held)):
                meant = worded_suggestion(value, held)
                warn("absent_event_value", file=use.events.path, column=column, value=value, suggestion=meant)
            alike = {_bare(value): value for value in wanted.intersection(held)}
            for other in sorted(one for one in held if one not in wanted and _bare(one) in alike)[:1]:
                value = alike[_bare(other)]
                warn("twin_event_value", file=use.events.path, column=column, value=value, other=other)


def _bare(text: str) -> str:
    return folded(text).rstrip(".。")


def _compared(trees: list[Node]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for node in bottom_up(trees, lambda node: node.children):
        texts = {spelling(one.value) for one in node.arguments if one.op == "text"}
        for one in node.arguments if texts and node.op in ("equal", "unequal", "among") else ():
            if one.op == "column":
                found.setdefault(one.value, set()).update(texts)
    return found
