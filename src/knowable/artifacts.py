"""The files that stages hand to one another. Equal content gives equal bytes."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from knowable.splits.partition import Partition


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, date_format="%Y-%m-%d", lineterminator="\n")


def read_table(path: Path, text: list[str] | None = None) -> pd.DataFrame:
    """Columns in `text` stay as written, so that a category such as 007 or NA is not reinterpreted."""
    return pd.read_csv(path, dtype=dict.fromkeys(text or [], "str"), keep_default_na=False, na_values=[""])


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    # Page boundaries would otherwise follow the chunks in which the source happened to be read.
    pq.write_table(pa.Table.from_pandas(frame, preserve_index=False).combine_chunks(), path)


def read_frame(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    return pd.read_parquet(path, columns=columns)


def read_rows(input: Any) -> tuple[pd.DataFrame, Partition]:
    """The inputs `rows` and `folds`, which most stages share."""
    return read_frame(input.rows), Partition.from_frame(read_frame(input.folds))


def write_text(text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def write_json(value: Any, path: Path) -> None:
    write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", path)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
