"""Rows that share an entity and a date."""

from typing import NoReturn

import numpy as np
import pandas as pd

from knowable.errors import StudyError
from knowable.notices import warn
from knowable.panel.universe import filters_failed
from knowable.settings.data import IN_UNIVERSE, Panel, Universe


def without_repeats(frame: pd.DataFrame, panel: Panel, universe: Universe, are_allowed: bool) -> pd.DataFrame:
    """In a sorted panel, a row that the universe's filters remove yields to the others of its keys.

    If they remove all, the one that fails the fewest stays, since labels and lags still read it.
    """
    if not (panel.entity and panel.date):
        return frame
    dates, entities = frame[panel.date].to_numpy(), frame[panel.entity].array
    suspects = np.flatnonzero(dates[1:] == dates[:-1])
    if not np.any(entities[suspects] == entities[suspects + 1]):
        return frame
    keys, inside = frame[[panel.entity, panel.date]], frame[IN_UNIVERSE]
    nearest = filters_failed(frame, panel, universe).groupby([keys[name] for name in keys]).idxmin()
    frame = frame[inside | frame.index.isin(nearest)].reset_index(drop=True)
    if len(repeated := frame.loc[frame.duplicated(list(keys)), list(keys)]):
        example = "({}, {:%Y-%m-%d})".format(*repeated.iloc[0])
        if not are_allowed:
            refuse_repeats(len(repeated), example, panel)
        warn("kept_repeats", file=panel.path, rows=len(repeated), example=example, **vars(panel))
    return frame


def refuse_repeats(count: int, example: str, panel: Panel) -> NoReturn:
    raise StudyError(
        f"{panel.path}: {count:,} row(s) repeat a ({panel.entity}, {panel.date}), such as {example}. Remove "
        "the duplicates, or choose among them with universe.keep. If they are restatements, list the file "
        "under joins, with known_from."
    )
