"""Parquet and Feather, of which only the wanted columns and row groups are read."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from knowable.errors import StudyError
from knowable.reading.cells import Chunk, RawTable, Request, plain
from knowable.reading.limits import MAX_ROWS, batch_rows, refuse_past
from knowable.settings.data import Source


def open_parquet(file: Path, source: Source) -> RawTable:
    with _reading(file, "Parquet"), pq.ParquetFile(file) as parquet:
        metadata, schema = parquet.metadata, parquet.schema_arrow
    refuse_past(MAX_ROWS, metadata.num_rows, "rows", file, "Keep fewer dates or entities in it.")

    def read(request: Request) -> Iterator[Chunk]:
        fields = [schema.field(position) for position in request.positions]
        names = [field.name for field in fields]
        # Text is stored as a dictionary, and spelling it out for each row would cost most of the time.
        coded = [field.name for field in fields if field.type in (pa.string(), pa.large_string())]
        with (
            _reading(file, "Parquet"),
            pq.ParquetFile(file, metadata=metadata, read_dictionary=coded, pre_buffer=False) as parquet,
        ):
            first = 1
            for index in range(metadata.num_row_groups):
                group = metadata.row_group(index)
                if not (request.since and _ends_before(group, schema, *request.since)):
                    batches = parquet.iter_batches(batch_rows(len(names)), [index], names)
                    yield from _chunks(batches, names, first)
                first += group.num_rows

    return RawTable(str(file), _names(schema), read)


def open_feather(file: Path, source: Source) -> RawTable:
    with _reading(file, "Feather"), pa.OSFile(str(file)) as stream:
        schema = pa.ipc.open_file(stream).schema

    def read(request: Request) -> Iterator[Chunk]:
        options = pa.ipc.IpcReadOptions(included_fields=request.positions)
        with _reading(file, "Feather"), pa.OSFile(str(file)) as stream:
            reader = pa.ipc.open_file(stream, options=options)
            batches = map(reader.get_batch, range(reader.num_record_batches))
            yield from _chunks(batches, [schema.field(position).name for position in request.positions], 1)

    return RawTable(str(file), _names(schema), read)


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


def _names(schema: pa.Schema) -> list[str]:
    """pandas stores the row numbers of a filtered frame as a column, which is given no name here."""
    names = schema.names
    for position, name in enumerate(names):
        if name == "__index_level_0__" and pa.types.is_integer(schema.field(position).type):
            names[position] = ""
    return names


def _chunks(batches: Iterable[pa.RecordBatch], names: list[str], first: int) -> Iterator[Chunk]:
    for batch in batches:
        yield Chunk([plain(batch[name]) for name in names], range(first, first + len(batch)))
        first += len(batch)


def _ends_before(group: pq.RowGroupMetaData, schema: pa.Schema, position: int, date: dt.date) -> bool:
    # Nested columns shift the positions of the statistics.
    if group.num_columns != len(schema):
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
