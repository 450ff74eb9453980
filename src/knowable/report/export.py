"""A frame written for a user, in the format that the file's name asks for."""

from pathlib import Path

import pandas as pd

from knowable.artifacts import write_frame, write_table
from knowable.errors import StudyError
from knowable.report.workbook import SHEET_ROWS, write_workbook
from knowable.runs.storage import replacing

FORMATS = (".csv", ".xlsx", ".parquet")


def export(frame: pd.DataFrame, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and len(frame) > SHEET_ROWS - 2:
        raise StudyError(f"{len(frame):,} rows do not fit in a sheet. Name the output .csv or .parquet.")
    with replacing(path) as partial:
        if suffix == ".xlsx":
            write_workbook({"predictions": frame}, partial)
        else:
            (write_table if suffix == ".csv" else write_frame)(frame, partial)
