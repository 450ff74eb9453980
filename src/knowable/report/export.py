"""A frame written for a user, in the format that the file's name asks for."""

from pathlib import Path

import pandas as pd

from knowable.artifacts import write_frame, write_table
from knowable.errors import StudyError
from knowable.report.workbook import SHEET_ROWS, write_workbook
from knowable.runs.storage import replacing


def export(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as partial:
        match path.suffix.lower():
            case ".csv":
                write_table(frame, partial)
            case ".parquet":
                write_frame(frame, partial)
            case ".xlsx" if len(frame) < SHEET_ROWS - 1:
                write_workbook({"predictions": frame}, partial)
            case _:
                raise StudyError(
                    f"Name the output .csv or .parquet, or for under a million rows .xlsx; not {path.name}."
                )
