"""Reads the columns that a study needs, each from the one source that has it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowable.errors import StudyError
from knowable.notices import suggestion
from knowable.panel.matching import check_matches, checked_join
from knowable.panel.sampling import sample
from knowable.reading.table import Kind, column_names, find_column, read_batches, read_table
from knowable.settings.columns import ReadPlan
from knowable.settings.data import (
    ENTITY,
    IS_OPEN,
    KNOWN_FROM,
    PERIOD,
    ROW_NUMBER,
    Join,
    Panel,
    Source,
    StudySource,
)


@dataclass(frozen=True)
class Sources:
    """All that features and labels are built from, by the names of `Study.sources`."""

    settings: dict[str, StudySource]
    tables: dict[str, pd.DataFrame]
    folder: Path  # the study's, where a python feature has its files

    @classmethod
    def stored(cls, settings: dict[str, StudySource], files: list[Path], folder: Path) -> Self:
        return cls(settings, dict(zip(settings, map(pd.read_parquet, files), strict=True)), folder)

    @property
    def panel(self) -> pd.DataFrame:
        """Its listed rows, at the study's frequency."""
        return self.tables["panel"]

    @property
    def joins(self) -> list[tuple[Join, pd.DataFrame]]:
        return [
            (source, self.tables[name]) for name, source in self.settings.items() if isinstance(source, Join)
        ]

    def as_of(self, date: pd.Timestamp) -> Self:
        """Every source, cut to the rows that could be used on that date."""
        tables = {}
        for name, rows in self.tables.items():
            usable_from = self.settings[name].usable_from(rows)
            tables[name] = rows if usable_from is None else rows[usable_from <= date].reset_index(drop=True)
        return replace(self, tables=tables)


class SourceReader:
    def __init__(self, sources: dict[str, StudySource], plan: ReadPlan, folder: Path) -> None:
        self.sources, self.plan, self.folder = sources, plan, folder
        self.panel = panel = cast(Panel, sources["panel"])
        self.joins = joins = [source for source in sources.values() if isinstance(source, Join)]
        self.panel_columns, *self.join_columns = _assigned(panel, joins, plan, folder)
        self.tables = [
            self._read_join(join, columns) for join, columns in zip(joins, self.join_columns, strict=True)
        ]

    def read(self) -> Sources:
        panel, plan = self.panel, self.plan
        since = (panel.date, plan.since) if panel.date and plan.since else None
        # With no ids and no dates, the whole of a row is its identity. Were it the features alone, a change
        # of features would draw a new holdout.
        whole_rows = plan.others or not (panel.entity or panel.date)
        frame = sample(self.batches(others=whole_rows, since=since), panel, self.is_listed)
        if frame.empty:
            raise StudyError(
                f"The universe is empty: every row of {panel.path} is dated before universe.start or "
                "universe.listed_from. Start earlier, or check the listing dates."
            )
        for join, table in zip(self.joins, self.tables, strict=True):
            check_matches(frame[panel.entity], table[ENTITY], panel, join)
        if not plan.others:
            frame = frame[[name for name in frame if name in (*self.panel_columns, ROW_NUMBER, IS_OPEN)]]
        return Sources(self.sources, dict(zip(self.sources, [frame, *self.tables], strict=True)), self.folder)

    def batches(self, others: bool = False, since: tuple | None = None) -> Iterator[pd.DataFrame]:
        for batch in read_batches(
            self.panel, self.panel_columns, folder=self.folder, others=others, since=since
        ):
            yield _finite(batch)

    def is_listed(self, batch: pd.DataFrame) -> NDArray[np.bool_]:
        """A row with no listing date counts as listed."""
        column = self.plan.listed_from
        if not column:
            return np.ones(len(batch), bool)
        if column in self.panel_columns:
            return ~(batch[self.panel.date] < batch[column]).to_numpy()
        join, table = next(
            (j, t)
            for j, t, own in zip(self.joins, self.tables, self.join_columns, strict=True)
            if column in own
        )
        if join.known_from:
            raise StudyError(
                f"universe.listed_from: {column!r} must be in the panel or in a join without known_from."
            )
        ids = batch[self.panel.entity].cat
        listed = table.set_index(ENTITY)[column].reindex(ids.categories).to_numpy()[ids.codes]
        return ~(batch[self.panel.date].to_numpy() < listed)

    def _read_join(self, join: Join, columns: dict[str, Kind]) -> pd.DataFrame:
        keys = _keys(join, self.panel)
        entity = keys[ENTITY]
        kinds: dict[str, Kind] = {name: "id" if role == ENTITY else "date" for role, name in keys.items()}
        table = _finite(read_table(join, columns | kinds, folder=self.folder, others=self.plan.others))
        table[entity] = table[entity].astype("str")
        table = table.assign(**{role: table[name] for role, name in keys.items()})
        unwanted = [
            name for name in kinds if name not in columns and (name == entity or not self.plan.others)
        ]
        return checked_join(table.drop(columns=unwanted), join, keys)


def _keys(join: Join, panel: Panel) -> dict[str, str]:
    keys = {ENTITY: join.entity or panel.entity, KNOWN_FROM: join.known_from, PERIOD: join.period}
    return {role: name for role, name in keys.items() if name}


def _finite(frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.select_dtypes("float"):
        if (infinite := np.isinf(frame[name].to_numpy())).any():
            frame[name] = frame[name].mask(infinite)
    return frame


def _assigned(panel: Panel, joins: list[Join], plan: ReadPlan, folder: Path) -> list[dict[str, Kind]]:
    sources: list[Source] = [panel, *joins]
    offered = [column_names(source, folder) for source in sources]
    keys: dict[str | None, Kind] = {panel.entity: "id", panel.date: "date"}
    assigned: list[dict[str, Kind]] = [
        {name: kind for name, kind in keys.items() if name},
        *({} for _ in joins),
    ]
    for name, kind in plan.columns.items():
        if name in keys:
            continue
        holders = [index for index, names in enumerate(offered) if find_column(name, names)]
        if not holders:
            paths = " or ".join(source.path for source in sources)
            meant = suggestion(name, [column for names in offered for column in names])
            raise StudyError(f"The config uses a column {name!r}, which is not in {paths}. {meant}")
        # A join's key yields to a column of the same name elsewhere, as ann_date often has to.
        holders = [i for i in holders if not i or name not in _keys(joins[i - 1], panel).values()] or holders
        if len(holders) > 1:
            paths = " and ".join(sources[index].path for index in holders)
            raise StudyError(f"Column {name!r} is in both {paths}. Rename or remove it in one of them.")
        assigned[holders[0]][name] = kind
    return assigned
