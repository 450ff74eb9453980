"""Bins as standard SQL. Names and categories are quoted, so they stay text whatever they hold."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from knowable.binning.bins import Bins
from knowable.binning.inputs import Category
from knowable.text import MISSING_TEXT, WHOLE

if TYPE_CHECKING:
    from knowable.binning.binner import Binner

TABLE = "features"
HEADING = f"""\
-- The table {TABLE} needs a column for each feature, derived ones included.
-- Numbers must be numbers, in the units that the bins show, with NULL for your own codes for missing.
"""
FLAGS = {"True": ["true", "1"], "False": ["false", "0"]}


def bins_query(binner: "Binner", tidy: bool = False) -> str:
    """Selects FEATURE_bin and FEATURE_woe, for every feature, from the table `features`."""
    columns = [
        f"{case(table_column(feature), bins, results, tidy)} AS {identifier(f'{feature}_{suffix}')}"
        for feature, bins in binner.bins_.items()
        for suffix, results in (("bin", bins.labels), ("woe", bins.woe.tolist()))
    ]
    return select(",\n".join(columns))


def select(columns: str) -> str:
    return f"{HEADING}SELECT\n{columns}\nFROM {TABLE};\n"


def case(column: str, bins: Bins, results: Sequence[Category], tidy: bool = False) -> str:
    """An expression that gives each row its bin's result.

    A study's reader tidies categories. With `tidy` so does the query, as a database has them as exported.
    """
    ordinary, special, (missing, unseen) = results[: bins.ordinary], results[bins.ordinary : -2], results[-2:]
    # SQL has no portable word for infinity, which counts as missing.
    is_missing = f"{column} IS NULL" + ("" if bins.cuts is None else f" OR ABS({column}) > 1e308")
    groups = [*([code] for code in bins.special), *(bins.groups or [])]
    if tidy and bins.cuts is None:
        known = {str(category) for group in groups for category in group}
        # CHAR is the one type of text that every database casts to.
        column = f"TRIM(CAST({column} AS CHAR({max(map(len, known), default=0) + 100})))"
        is_missing += f" OR {_among(f'LOWER({column})', sorted(MISSING_TEXT))}"
        groups = [
            [text for category in group for text in _spellings(str(category), known)] for group in groups
        ]
    tests = [is_missing, *(_among(column, group) for group in groups)]
    tests += [f"{column} <= {literal(cut)}" for cut in bins.cuts or []]
    answers = [missing, *special, *ordinary]
    otherwise = unseen if bins.cuts is None else answers.pop()
    lines = [f"  WHEN {test} THEN {literal(answer)}" for test, answer in zip(tests, answers, strict=True)]
    return "\n".join(["CASE", *lines, f"  ELSE {literal(otherwise)}", "END"])


def _among(column: str, values: Sequence[Category]) -> str:
    return f"{column} IN ({', '.join(map(literal, values))})"


def _spellings(category: str, known: set[str]) -> list[str]:
    """With those that a database gives to a whole number or a flag."""
    others = [f"{category}.0"] if WHOLE.fullmatch(f"{category}.0") else FLAGS.get(category, [])
    return [category, *(text for text in others if text not in known)]


def table_column(feature: str) -> str:
    # Without its table, SQLite would take the name of a column that is absent for a string.
    return f"{TABLE}.{identifier(feature)}"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: Category) -> str:
    """
    >>> print(literal("O'Neil"), literal(49.5))
    'O''Neil' 49.5
    """
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    # SQLite may round a decimal that lies nearly halfway between two floats to the wrong one.
    is_safe = abs(Fraction(repr(value)) - Fraction(value)) <= 0.49 * math.ulp(value)
    return repr(value) if is_safe else f"{value:.17g}"
