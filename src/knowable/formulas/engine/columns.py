"""A frame's columns as the kernels take them: float64, in the panel's order, and text as codes.

A kernel that reads a column takes an infinite value as missing.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowable.errors import StudyError
from knowable.formulas.engine.panel import Panel
from knowable.text import as_text, spelling

NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}


class Columns:
    def __init__(self, frame: pd.DataFrame, panel: Panel) -> None:
        self.frame, self._panel = frame, panel
        self._codes: dict[str, int] = {}

    def is_text(self, name: str) -> bool:
        return not _holds_numbers(self.frame[name])

    def numbers(self, name: str) -> NDArray[np.float64]:
        column = self.frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype(object)
        if not _holds_numbers(column):
            if column.notna().any():
                raise StudyError(
                    f"A formula needs numbers in {name!r}, which holds values such as "
                    f"{column.dropna().iloc[0]!r}. Convert it, or compare it with text in quotes."
                )
            return np.full(len(column), np.nan)
        return self._panel.in_order(column.to_numpy(np.float64, na_value=np.nan))

    def codes(self, name: str) -> NDArray[np.float64]:
        column = self.frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype) and len(column.cat.categories) < len(column):
            places, distinct = column.cat.codes.to_numpy(), column.cat.categories
        else:
            places, distinct = pd.factorize(as_text(column) if column.dtype == object else column)
        codes = as_text(pd.Series(distinct)).map(self.code, na_action="ignore").to_numpy(np.float64)
        return self._panel.in_order(np.append(codes, np.nan).take(places))

    def code(self, text: str) -> float:
        return self._codes.setdefault(spelling(text), len(self._codes))


def _holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "fiub" or pd.api.types.infer_dtype(column) in NUMERIC
