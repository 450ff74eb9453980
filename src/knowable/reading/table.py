"""A source as typed frames."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from knowable.errors import StudyError, suggestion
from knowable.reading.locate import source_files
from knowable.reading.text import as_text
from knowable.settings.data import Source

Kind = Literal["id", "text", "number", "date", "auto"]


def column_names(source: Source) -> list[str]:
    return list(_whole(source_files(source.path)[0], source).columns)


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.strip().casefold()), None)


def read_batches(
    source: Source,
    columns: Mapping[str, Kind],
    *,
    others: bool = False,
    since: tuple[str, dt.date] | None = None,
) -> Iterator[pd.DataFrame]:
    for file in source_files(source.path):
        raw, typed = _whole(file, source), {}
        names = list(raw.columns)
        for wanted, kind in columns.items():
            if (name := find_column(wanted, names)) is None:
                raise StudyError(f"{file} has no column {wanted!r}. {suggestion(wanted, names)}")
            typed[wanted] = _typed(raw.pop(name), kind)
        if others:
            typed |= {name: _typed(raw[name], "auto") for name in raw}
        frame = pd.DataFrame(typed)
        if since:
            frame = frame[~(frame[since[0]] < pd.Timestamp(since[1]))]
        yield frame.reset_index(drop=True)


def read_table(
    source: Source,
    columns: Mapping[str, Kind],
    *,
    others: bool = False,
    since: tuple[str, dt.date] | None = None,
) -> pd.DataFrame:
    return pd.concat(read_batches(source, columns, others=others, since=since), ignore_index=True)


def _whole(file: Path, source: Source) -> pd.DataFrame:
    if file.suffix == ".csv":
        return pd.read_csv(file, float_precision="round_trip")
    frame = pd.read_hdf(file, source.key) if file.suffix in (".h5", ".hdf5") else pd.read_parquet(file)
    return frame.reset_index(drop=not any(frame.index.names))


def _typed(values: pd.Series, kind: Kind) -> pd.Series:
    if kind == "auto":
        kind = "date" if values.dtype.kind == "M" else "number" if values.dtype.kind in "iufb" else "text"
    if kind == "number":
        return values.astype("float64")
    if kind == "date":
        return pd.to_datetime(as_text(values)).dt.normalize().astype("datetime64[us]")
    return as_text(values).astype("category" if kind == "id" else "str")
