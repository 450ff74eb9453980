"""The files of a source as one table of cells, with the keys of partition folders as columns."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from knowable.errors import StudyError
from knowable.reading.cells import Chunk, RawTable, Request
from knowable.reading.formats import open_table
from knowable.reading.limits import batch_rows
from knowable.reading.locate import source_files
from knowable.reading.names import find_column, folded, nearest
from knowable.settings.data import Source

NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Since:
    """Lets files and row groups go unread. `is_earlier` judges a partition's key."""

    column: str
    date: dt.date
    is_earlier: Callable[[str], bool]


@dataclass
class Batch:
    """Chunks of like types. Converting them together keeps thousands of small files quick."""

    chunks: list[tuple[str, Chunk]] = field(default_factory=list)
    rows: int = 0

    def accepts(self, chunk: Chunk, limit: int) -> bool:
        if not self.chunks:
            return True
        pairs = zip(self.chunks[0][1].columns, chunk.columns, strict=True)
        return self.rows + len(chunk.rows) <= limit and all(old.type == new.type for old, new in pairs)

    def add(self, title: str, chunk: Chunk) -> None:
        self.chunks.append((title, chunk))
        self.rows += len(chunk.rows)

    def cells(self, position: int) -> pa.ChunkedArray:
        columns = [chunk.columns[position] for _, chunk in self.chunks]
        return pa.chunked_array([array for cells in columns for array in getattr(cells, "chunks", [cells])])

    def place(self, position: int) -> str:
        for title, chunk in self.chunks:
            if position < len(chunk.rows):
                return f"{title}, row {chunk.rows[position]}"
            position -= len(chunk.rows)
        raise IndexError(position)


class Files:
    def __init__(self, source: Source, folder: Path) -> None:
        self.source, self.folder = source, folder
        self.paths = source_files(source.path, folder)
        self.first = open_table(self.paths[0], source)
        self.names = _names(self.first, _partition_keys(self.paths[0], folder))

    def batches(self, wanted: Sequence[str], since: Since | None = None) -> Iterator[Batch]:
        batch, limit = Batch(), batch_rows(len(wanted))
        for path in self.paths:
            for title, chunk in self._chunks(path, wanted, since):
                for start in range(0, len(chunk.rows), limit):
                    span = slice(start, start + limit)
                    piece = Chunk([cells[span] for cells in chunk.columns], chunk.rows[span])
                    if not batch.accepts(piece, limit):
                        yield batch
                        batch = Batch()
                    batch.add(title, piece)
        if batch.rows:
            yield batch

    def column(self, name: str) -> Iterator[pa.ChunkedArray]:
        return (batch.cells(0) for batch in self.batches([name]))

    def found(self, wanted: Sequence[str]) -> list[str]:
        return [_found(name, self.names, self.first) for name in wanted]

    def _chunks(self, path: Path, wanted: Sequence[str], since: Since | None) -> Iterator[tuple[str, Chunk]]:
        keys = _partition_keys(path, self.folder)
        date_key = since and find_column(since.column, list(keys))
        if since and date_key and since.is_earlier(keys[date_key]):
            return
        table = self.first if path == self.paths[0] else open_table(path, self.source)
        names = _names(table, keys)
        found = [_found(name, names, table) for name in wanted]
        # Even if only keys are wanted, some column has to tell the number of rows.
        stored = list(dict.fromkeys(name for name in found if name in table.names)) or names[:1]
        positions = [table.names.index(name) for name in stored]
        dated = found[wanted.index(since.column)] if since else ""
        skip = (table.names.index(dated), since.date) if since and dated in stored else None
        for chunk in table.read(Request(positions, skip)):
            cells = dict(zip(stored, chunk.columns, strict=True))
            columns = [
                cells[name] if name in cells else _repeated(keys[name], len(chunk.rows)) for name in found
            ]
            yield table.title, Chunk(columns, chunk.rows)


def _partition_keys(path: Path, folder: Path) -> dict[str, str]:
    within = path.relative_to(folder) if path.is_relative_to(folder) else path
    pairs = (part.split("=", 1) for part in within.parent.parts if "=" in part)
    return {unquote(key): "" if value == NULL_PARTITION else unquote(value) for key, value in pairs}


def _names(table: RawTable, keys: dict[str, str]) -> list[str]:
    stored = set(map(folded, table.names)) if keys else set()
    return [name for name in table.names if name] + [key for key in keys if folded(key) not in stored]


def _found(wanted: str, names: list[str], table: RawTable) -> str:
    try:
        name = find_column(wanted, names)
    except StudyError as error:
        raise StudyError(f"{table.title}: {error}") from None
    if name is None:
        header = f" in its header, row {table.header_row}" if table.header_row else ""
        is_unsplit = table.separator and (len(names) == 1 or re.search("[,;\t|]", names[0]))
        mend = f"set separator if it is not {table.separator!r}" if is_unsplit else "add it to the file"
        raise StudyError(
            f"{table.title} has no column {wanted!r}{header}. {nearest(wanted, names)} "
            f"Correct the name in the config, or {mend}."
        )
    return name


def _repeated(key: str, rows: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), pa.array([key]), safe=False)
