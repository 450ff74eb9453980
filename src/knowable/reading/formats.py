"""Opens a file by what it holds, since vendors name tab-separated text .xls."""

from pathlib import Path

from knowable.errors import StudyError
from knowable.reading.cells import RawTable
from knowable.reading.columnar import open_feather, open_parquet
from knowable.reading.delimited import open_delimited
from knowable.reading.limits import MAX_COLUMNS, refuse_past
from knowable.settings.data import Source

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FOREIGN = {
    "a pickle": (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
    "a web page or XML": (b"<!doctype", b"<html", b"<?xml", b"<table", b"<meta"),
    "JSON": (b'{"', b"[{", b"[\n", b"[\r", b"{\n", b"{\r"),
    "a Stata file": (b"<stata_dta>",),
    "a PDF": (b"%pdf",),
    "a database": (b"sqlite format",),
    "Feather of version 1": (b"fea1\0",),
}


def open_table(file: Path, source: Source) -> RawTable:
    table = _opened(file, source)
    refuse_past(MAX_COLUMNS, len(table.names), "columns", file, "Export only those that the study needs.")
    return table


def _opened(file: Path, source: Source) -> RawTable:
    try:
        with file.open("rb") as stream:
            start = stream.read(64)
    except OSError as error:
        raise StudyError(
            f"{file} cannot be opened ({error.strerror}). Close any program that has it open, "
            "and check that you may read it."
        ) from None
    if not start:
        raise StudyError(f"{file} is empty. Export it again.")
    if start.startswith(b"PAR1") or file.suffix.lower() == ".parquet":
        return open_parquet(file, source)
    if start.startswith(b"ARROW1"):
        return open_feather(file, source)
    # These two libraries load only for a study that needs them.
    if start.startswith(b"\x89HDF"):
        from knowable.reading.hdf import open_hdf

        return open_hdf(file, source)
    if start.startswith(WORKBOOKS):
        from knowable.reading.sheets import open_sheet

        return open_sheet(file, source)
    for what, signatures in FOREIGN.items():
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(signatures):
            raise StudyError(f"{file} is {what}, which is not read. Save it as Parquet, CSV or xlsx.")
    return open_delimited(file, source)
