"""The files that stages hand to one another. Equal content gives equal bytes."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from knowable.parquet import read_frame as read_frame
from knowable.splits.partition import Partition


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, date_format="%Y-%m-%d", lineterminator="\n")


def write_long_table(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """For millions of lines, which come in parts. Arrow writes them ten times faster, and quotes all text."""
    with path.open("wb") as file:
        for number, part in enumerate(parts):
            table = pa.Table.from_pandas(part, preserve_index=False)
            days = [
                pa.field(f.name, pa.date32()) if pa.types.is_timestamp(f.type) else f for f in table.schema
            ]
            file.write(b"" if number else f"{','.join(part)}\n".encode())
            pyarrow.csv.write_csv(
                table.cast(pa.schema(days)), file, pyarrow.csv.WriteOptions(include_header=False)
            )


def read_table(path: Path, text: list[str] | None = None, rows: int | None = None) -> pd.DataFrame:
    """Columns in `text` stay as written, so that a category such as 007 or NA is not reinterpreted."""
    return pd.read_csv(
        path, dtype=dict.fromkeys(text or [], "str"), keep_default_na=False, na_values=[""], nrows=rows
    )


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    # Page boundaries would otherwise follow the chunks in which the source happened to be read.
    table = pa.Table.from_pandas(frame, preserve_index=False).combine_chunks()
    pq.write_table(table, path, write_statistics=False)  # no stage filters on them, and they are slow on ids


def write_digest(column: pd.Series, path: Path) -> None:
    hashes = pd.util.hash_pandas_object(column, index=False).to_numpy()
    write_text(hashlib.sha256(hashes.data).hexdigest(), path)


def read_rows(input: Any) -> tuple[pd.DataFrame, Partition]:
    """The inputs `rows` and `folds`, which most stages share."""
    return read_frame(input.rows), Partition.from_frame(read_frame(input.folds))


def write_text(text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def write_json(value: Any, path: Path) -> None:
    write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", path)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
