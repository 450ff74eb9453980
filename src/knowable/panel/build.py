"""The one path from sources to features, which the study, its replay and `predict` all take."""

from collections.abc import Callable

import pandas as pd

from knowable.errors import StudyError
from knowable.panel.derived import with_derived
from knowable.panel.joins import joined
from knowable.panel.keys import entity_column
from knowable.panel.sources import Sources
from knowable.panel.universe import with_universe
from knowable.panel.values import numbers
from knowable.reading.limits import MAX_CATEGORIES
from knowable.settings.data import IN_UNIVERSE, Panel
from knowable.settings.features import Features
from knowable.settings.study import Study
from knowable.text import as_text


def build_panel(
    sources: Sources, study: Study, conceal: Callable[[pd.DataFrame], pd.DataFrame] | None = None
) -> pd.DataFrame:
    """Every row, in the universe or not. `conceal` hides from the derived features what was not yet known."""
    frame = with_universe(joined(sources, study.panel), study.panel, study.universe)
    return with_derived(
        conceal(frame) if conceal else frame, study.panel, study.features.derived, sources.folder
    )


def feature_rows(frame: pd.DataFrame, panel: Panel, features: Features) -> pd.DataFrame:
    """The entity, date and typed features of the universe's rows, by date, under the panel's index."""
    frame = frame[frame[IN_UNIVERSE]]
    dates = frame[panel.date] if panel.date else pd.Series(pd.NaT, frame.index)
    columns = {"entity": frame[entity_column(panel)], "feature_date": dates.astype("datetime64[us]")}
    columns |= {name: numbers(frame[name], "features.numeric") for name in features.numeric}
    for name in features.categorical:
        columns[name] = as_text(frame[name])
        if (count := columns[name].nunique()) > MAX_CATEGORIES:
            raise StudyError(
                f"features.categorical: {name!r} has {count:,} categories, and the limit is "
                f"{MAX_CATEGORIES:,}. An id or free text is no feature; a quantity belongs under numeric."
            )
    return pd.DataFrame(columns).sort_values("feature_date", kind="stable")
