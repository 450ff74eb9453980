"""CSV and other delimited text, streamed."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from statistics import median_high, mode
from typing import IO, Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from knowable.errors import StudyError
from knowable.reading.cells import Chunk, DataFile, RawTable, Request
from knowable.reading.encodings import known_encoding, text_encoding
from knowable.reading.layout import HEAD_ROWS, Layout, Row
from knowable.reading.limits import MAX_LINE_CHARACTERS, MAX_TEXT_BYTES, refuse_past
from knowable.settings.source import Source
from knowable.text import PADDING

PLAIN_LINES = re.compile(rb"\A[^\0\x80-\xff]*[\r\n\x1a]|\x1a+\Z")
SEPARATORS = ",;\t|"
SEPARATOR_NAMES = {"\\t": "\t", "tab": "\t"}
SAMPLE_BYTES = 2**20
BLOCK_CHARACTERS = 2**23
FOOT_LINES = 200


def open_delimited(file: DataFile, source: Source) -> RawTable:
    _check_size(file, file.path.stat().st_size)
    text = _TextFile(file, source)
    layout = text.layout
    return RawTable(
        str(file), layout.names, text.read, layout.header_row, text.separator, layout.decimal, layout.unlisted
    )


def _check_size(file: DataFile, size: int) -> None:
    refuse_past(MAX_TEXT_BYTES, size, "bytes of text", file, "Save it as Parquet.")


class _TextFile:
    def __init__(self, file: DataFile, source: Source) -> None:
        self.file = file
        self.encoding = known_encoding(source.encoding, file) if source.encoding else _encoding(file)
        with self._opened() as stream:
            lines = list(islice(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), HEAD_ROWS))
            longest = max(map(len, lines), default=0)
            refuse_past(MAX_LINE_CHARACTERS, longest, "characters in a line", file, "Export it as a table.")
            lines = _with_even_header(lines)
            hint = re.fullmatch(r'"?sep=(.)"?\n', lines[0], re.IGNORECASE) if lines else None
            self.separator = _given_separator(source, file) or (
                hint[1] if hint else _sniffed(lines, file, len(source.columns))
            )
            head = list(self._rows(chain(lines, stream), first=1, lines=len(lines)))
        self.layout = Layout(str(file), [row for row, _ in head[bool(hint) :]], source)
        self.heading_lines = max(
            (last for row, last in head if row.number <= self.layout.last_heading_row), default=0
        )
        self.width = len(self.layout.names)
        self.named_width = self.layout.named_width
        self.usual_width = mode([len(row.cells) for row in self.layout.sample] or [self.width])

    def read(self, request: Request) -> Iterator[Chunk]:
        self.layout.warn_of_notes()
        with self._opened() as stream:
            done = sum(1 for _ in islice(stream, self.heading_lines))
            lines: list[str] = []
            while more := stream.readlines(BLOCK_CHARACTERS):
                _check_size(self.file, cast(IO[bytes], stream.buffer).tell())
                lines += more
                if (count := len(lines) - FOOT_LINES) <= 0:
                    continue
                chunk = self._regular_chunk(lines[: count + 1], done + 1, request.positions)
                if chunk is None:
                    rows = list(self._rows(chain(lines, stream), done + 1, count))
                    chunk, count = (
                        self._chunk([row for row, _ in rows], request.positions),
                        rows[-1][1] - done,
                    )
                yield chunk
                lines, done = lines[count:], done + count
            tail = [row for row, _ in self._rows(lines, done + 1, len(lines))]
            yield self._chunk(tail[: len(tail) - self.layout.footer_rows(tail)], request.positions)

    @contextmanager
    def _opened(self) -> Iterator[io.TextIOWrapper]:
        try:
            with _binary(self.file) as binary, io.TextIOWrapper(binary, self.encoding) as stream:
                yield stream
        except UnicodeError:
            raise StudyError(
                f"{self.file} is not {self.encoding.removesuffix('-sig')} text throughout. "
                "Set encoding, such as gbk or cp1252, or export the file again if it is cut short."
            ) from None

    def _rows(self, text: Iterable[str], first: int, lines: int) -> Iterator[tuple[Row, int]]:
        """The rows that start within `lines` lines, each with the number of its last line."""
        reader = csv.reader(text, delimiter=self.separator, skipinitialspace=True, strict=True)
        while (read := reader.line_num) < lines:
            try:
                yield Row(first + read, next(reader)), first + reader.line_num - 1
            except csv.Error as error:
                raise StudyError(
                    f"{self.file}, row {first + read}: a quotation mark is not closed where its field ends "
                    f"({error}). Correct the row, or set separator if it is not {self.separator!r}."
                ) from None

    def _regular_chunk(self, lines: list[str], first: int, positions: list[int]) -> Chunk | None:
        """Arrow's quick reading, if each line is one full row. The last only shows that quotes closed."""
        text = "".join(lines)
        if self.usual_width < max(self.named_width, max(positions) + 1) or f'{self.separator} "' in text:
            return None
        names = [str(position) for position in range(self.usual_width)]
        wanted = [names[position] for position in positions]
        beyond = names[self.width :]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(text.encode()),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted + beyond, column_types=dict.fromkeys(wanted + beyond, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != len(lines) or not all(_blanks(table[name]).all() for name in beyond):
            return None
        if np.all([_blanks(table[name]) for name in wanted], axis=0).any():
            return None
        return Chunk([table[name][:-1] for name in wanted], range(first, first + len(lines) - 1))

    def _chunk(self, rows: list[Row], positions: list[int]) -> Chunk:
        rows = [row for row in rows if "".join(row.cells).strip(PADDING)]
        for row in rows:
            if len(row.cells) < self.named_width or "".join(row.cells[self.width :]).strip(PADDING):
                raise self._ragged(row)
            # Under a header that ends in a separator, a shifted row would fill the nameless column.
            if len(row.cells) > self.usual_width and "".join(row.cells[self.named_width :]).strip(PADDING):
                raise self._ragged(row)
        columns = [pa.array([row.cell(position) for row in rows], pa.string()) for position in positions]
        return Chunk(columns, [row.number for row in rows])

    def _ragged(self, row: Row) -> StudyError:
        return StudyError(
            f"{self.file}, row {row.number} has {len(row.cells)} field(s), and the table has "
            f"{self.named_width}: {self.separator.join(row.cells)[:80]!r}. Correct or delete the row, put "
            f"values that hold {self.separator!r} in quotes, or export the file again if it is cut short."
        )


def _blanks(text: pa.ChunkedArray) -> np.ndarray:
    return pc.equal(pc.utf8_trim(text, PADDING), "").to_numpy()


@contextmanager
def _binary(file: DataFile) -> Iterator[Any]:
    try:
        with gzip.open(file.path) if file.start.startswith(b"\x1f\x8b") else file.path.open("rb") as stream:
            yield stream
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise StudyError(f"{file} is damaged or cut short ({error}). Copy or export it again.") from None


def _encoding(file: DataFile) -> str:
    with _binary(file) as stream:
        sample = stream.read(SAMPLE_BYTES)
    # A footer may be all that tells the encoding.
    if not (found := text_encoding(PLAIN_LINES.sub(b"", sample))):
        raise StudyError(
            f"{file} is not Parquet, Feather, HDF5, Stata, SAS, a workbook, or text in UTF-8, GBK or UTF-16. "
            "If it is text, set encoding, such as cp1252 or big5. If not, export it again in one of these."
        )
    return known_encoding(found, file)


def _with_even_header(lines: list[str]) -> list[str]:
    """Tongdaxin parts its header by tabs, whatever parts its rows."""
    tabbed = [at for at, line in enumerate(lines) if "\t" in line.strip()]
    if len(tabbed) != 1 or re.search(r"[,;|]", header := lines[at := tabbed[0]].strip()):
        return lines
    below = next((line for line in lines[at + 1 :] if line.strip()), "")
    for separator in ";|,":
        if header.count("\t") in (below.count(separator), below.rstrip("\n" + separator).count(separator)):
            return [*lines[:at], header.replace("\t", separator) + "\n", *lines[at + 1 :]]
    return lines


def _given_separator(source: Source, file: DataFile) -> str | None:
    separator = SEPARATOR_NAMES.get((source.separator or "").lower(), source.separator)
    if separator and (len(separator) > 1 or not separator.isascii() or separator in '"\r\n'):
        raise StudyError(f"{file}: separator is {separator!r}. Set it to one character, such as ';', or tab.")
    return separator


def _sniffed(lines: list[str], file: DataFile, width: int) -> str:
    # With no header above them, decimal commas look like separators, so a known width decides.
    for separator in "\t;|," if width > 1 else "":
        if 2 * sum(line.count(separator) == width - 1 for line in lines) > sum(
            map(bool, map(str.strip, lines))
        ):
            return separator
    # The sniffer wants even rows, so it is shown none of the short ones: titles, blanks and footers.
    counts = [max(map(line.count, SEPARATORS)) for line in lines]
    usual = median_high([count for count in counts if count] or [0])
    if not usual:
        return ","
    sample = "".join(
        islice((line for line, count in zip(lines, counts, strict=True) if 2 * count > usual), 60)
    )
    try:
        return csv.Sniffer().sniff(sample, SEPARATORS).delimiter
    except csv.Error:
        raise StudyError(
            f"{file}: its first rows have uneven numbers of fields, so the separator is unclear. "
            "Set separator, such as ',' or ';' or tab."
        ) from None
