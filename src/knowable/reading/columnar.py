"""Parquet and Feather, of which only the wanted columns and row groups are read."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from knowable.errors import StudyError
from knowable.reading.cells import Chunk, RawTable, Request, plain
from knowable.reading.limits import MAX_ROWS, batch_rows, refuse_past
from knowable.settings.data import Source

NAMELESS_INDEX = "__index_level_0__"


def open_parquet(file: Path, source: Source) -> RawTable:
    with _reading(file, "Parquet"), pq.ParquetFile(file) as parquet:
        metadata, schema = parquet.metadata, parquet.schema_arrow
    refuse_past(MAX_ROWS, metadata.num_rows, "rows", file, "Keep fewer dates or entities in it.")
    columns = _Columns(schema)

    def read(request: Request) -> Iterator[Chunk]:
        stored = columns.stored(request)
        fields = list(map(schema.field, stored))
        names = [field.name for field in fields]
        # Text is stored as a dictionary, and spelling it out for each row would cost most of the time.
        coded = [field.name for field in fields if field.type in (pa.string(), pa.large_string())]
        with (
            _reading(file, "Parquet"),
            pq.ParquetFile(file, metadata=metadata, read_dictionary=coded, pre_buffer=False) as parquet,
        ):
            done = 0
            for index in range(metadata.num_row_groups):
                group = metadata.row_group(index)
                if not (request.since and _ends_before(group, schema, *request.since)):
                    batches = parquet.iter_batches(batch_rows(len(names)), [index], names)
                    yield from columns.chunks(batches, request, done)
                done += group.num_rows

    return RawTable(str(file), columns.names, read)


def open_feather(file: Path, source: Source) -> RawTable:
    with _reading(file, "Feather"), pa.OSFile(str(file)) as stream:
        columns = _Columns(pa.ipc.open_file(stream).schema)

    def read(request: Request) -> Iterator[Chunk]:
        options = pa.ipc.IpcReadOptions(included_fields=columns.stored(request))
        with _reading(file, "Feather"), pa.OSFile(str(file)) as stream:
            reader = pa.ipc.open_file(stream, options=options)
            yield from columns.chunks(map(reader.get_batch, range(reader.num_record_batches)), request, 0)

    return RawTable(str(file), columns.names, read)


class _Columns:
    """pandas stores a filtered frame's row numbers as a column, and evenly spaced ids only as a range."""

    def __init__(self, schema: pa.Schema) -> None:
        self.names, self.width = schema.names, len(schema)
        if NAMELESS_INDEX in self.names and pa.types.is_integer(schema.field(NAMELESS_INDEX).type):
            self.names[self.names.index(NAMELESS_INDEX)] = ""
        indexes = (schema.pandas_metadata or {}).get("index_columns", [])
        self.range = next((index for index in indexes if isinstance(index, dict)), {})
        if self.range.get("name") not in (None, *self.names):
            self.names.append(str(self.range["name"]))

    def stored(self, request: Request) -> list[int]:
        return [position for position in request.positions if position < self.width] or [0]

    def chunks(self, batches: Iterable[pa.RecordBatch], request: Request, done: int) -> Iterator[Chunk]:
        for batch in batches:
            cells = [self._cells(batch, position, done) for position in request.positions]
            yield Chunk(cells, range(done + 1, done + 1 + len(batch)))
            done += len(batch)

    def _cells(self, batch: pa.RecordBatch, position: int, done: int) -> pa.Array:
        if position < self.width:
            return plain(batch[self.names[position]])
        return pa.array(self.range["start"] + self.range["step"] * np.arange(done, done + len(batch)))


@contextmanager
def _reading(file: Path, format_name: str) -> Iterator[None]:
    try:
        yield
    except (PermissionError, MemoryError):
        raise
    except (pa.ArrowException, OSError) as error:
        reason = str(error).partition("\n")[0].rstrip(". ")
        raise StudyError(
            f"{file} cannot be read as {format_name} ({reason}). Copy or write it again."
        ) from None


def _ends_before(group: pq.RowGroupMetaData, schema: pa.Schema, position: int, date: dt.date) -> bool:
    # Nested columns shift the positions of the statistics.
    if group.num_columns != len(schema) or position >= len(schema):
        return False
    statistics = group.column(position).statistics
    if not statistics or not statistics.has_min_max or statistics.null_count != 0:
        return False
    last = statistics.max
    if isinstance(last, dt.datetime):
        # The statistics are in UTC, where it may still be the day before.
        return last.date() < date - dt.timedelta(days=bool(last.tzinfo))
    if isinstance(last, dt.date):
        return last < date
    return isinstance(last, int) and statistics.min >= 18000101 and last < int(f"{date:%Y%m%d}")
