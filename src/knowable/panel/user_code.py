"""Features that the user writes in Python."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from knowable.errors import StudyError, suggestion
from knowable.panel.keys import IN_UNIVERSE, IS_OPEN, ROW_NUMBER
from knowable.reading.text import as_text
from knowable.settings.features import Derived


def user_feature(frame: pd.DataFrame, step: Derived) -> pd.Series:
    given = frame.drop(columns=[IN_UNIVERSE, IS_OPEN, ROW_NUMBER], errors="ignore")
    with _running(step):
        names = runpy.run_path(step.file)
        function = names.get(step.function_name)
        values = function(given) if callable(function) else None
    if not callable(function):
        functions = [name for name, value in names.items() if callable(value)]
        raise StudyError(
            f"{step.file} has no function {step.function_name!r}. {suggestion(step.function_name, functions)}"
        )
    if isinstance(values, np.ndarray) and values.shape == (len(frame),):
        values = pd.Series(values, frame.index)
    if (
        not isinstance(values, pd.Series)
        or values.index.nlevels > 1
        or not values.index.is_unique
        or not values.index.isin(frame.index).all()
    ):
        raise StudyError(
            f"{step.function} must return a Series with the index of the panel that it was given, and returned "
            f"a {type(values).__name__} without it. After groupby(...), use transform or droplevel(0)."
        )
    values = values.reindex(frame.index).infer_objects()
    is_numeric = pd.api.types.is_numeric_dtype(values) or pd.api.types.infer_dtype(values) in (
        "boolean",
        "empty",
    )
    return values.astype("Float64").astype(float) if is_numeric else as_text(values)


@contextmanager
def _running(step: Derived) -> Iterator[None]:
    """Lets the file import those beside it, afresh on each call, and points an error at the user's line."""
    folder, loaded = Path(step.file).parent.absolute(), set(sys.modules)
    sys.path.insert(0, str(folder))
    # Cached bytecode would hide an edit of the same length within the same second.
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == step.file]
        place = f"{step.file}, line {lines[-1]}" if lines else step.file
        raise StudyError(
            f"{place}: the feature {step.name!r} failed with {type(error).__name__}: {error}"
        ) from None
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.path.remove(str(folder))
        for name in set(sys.modules) - loaded:
            top = folder / name.partition(".")[0]
            if top.with_suffix(".py").is_file() or (top / "__init__.py").is_file():
                del sys.modules[name]
