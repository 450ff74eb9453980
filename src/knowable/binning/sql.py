"""Bins as standard SQL. Names and categories are quoted, so they stay text whatever they hold."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from knowable.binning.bins import Bins
from knowable.binning.inputs import Category

if TYPE_CHECKING:
    from knowable.binning.binner import Binner

TABLE = "features"


def bins_query(binner: "Binner") -> str:
    """Selects FEATURE_bin and FEATURE_woe, for every feature, from the table `features`."""
    columns = [
        f"{case(table_column(feature), bins, results)} AS {identifier(f'{feature}_{suffix}')}"
        for feature, bins in binner.bins_.items()
        for suffix, results in (("bin", bins.labels), ("woe", bins.woe.tolist()))
    ]
    return select(",\n".join(columns))


def select(columns: str) -> str:
    return f"SELECT\n{columns}\nFROM {TABLE};\n"


def case(column: str, bins: Bins, results: Sequence[Category]) -> str:
    """An expression that gives each row its bin's result."""
    ordinary, special, (missing, unseen) = results[: bins.ordinary], results[bins.ordinary : -2], results[-2:]
    # SQL has no portable word for infinity, which counts as missing.
    is_missing = f"{column} IS NULL" + ("" if bins.cuts is None else f" OR ABS({column}) > 1e308")
    tests = [is_missing, *(f"{column} = {literal(code)}" for code in bins.special)]
    tests += [f"{column} IN ({', '.join(map(literal, group))})" for group in bins.groups or []]
    tests += [f"{column} <= {literal(cut)}" for cut in bins.cuts or []]
    answers = [missing, *special, *ordinary]
    otherwise = unseen if bins.cuts is None else answers.pop()
    lines = [f"  WHEN {test} THEN {literal(answer)}" for test, answer in zip(tests, answers, strict=True)]
    return "\n".join(["CASE", *lines, f"  ELSE {literal(otherwise)}", "END"])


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
