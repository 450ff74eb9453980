"""The replay of a factor study: the last dates up to a decision, from the cut sources, unrounded."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowable.errors import StudyError, StudyWarning
from knowable.factors.groups import recipe_of
from knowable.factors.market import BAR, in_order, returns_of, universe_rows
from knowable.factors.models import Fitter
from knowable.factors.store import for_a_model
from knowable.factors.timeline import span
from knowable.factors.values import finished, raw_values
from knowable.labels.returns import Return
from knowable.leaks.replay import KEYS, Comparison, compare_feature, compared, differs, to_mend
from knowable.panel.build import every_date
from knowable.panel.sources import Sources
from knowable.settings.model import Candidate
from knowable.settings.study import Study
from knowable.splits.purge import Fold

REPLAYED_DATES = 20
AT_ONCE = 200  # factors


def replay_at(
    date: pd.Timestamp, sources: Sources, bars: pd.DataFrame, rows: pd.DataFrame, study: Study, threads: int
) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    """Each factor's comparison, and for the refit the decision date's values as known then."""
    with warnings.catch_warnings(action="ignore", category=StudyWarning):
        try:
            cut = every_date(sources.as_of(date), study)
        except StudyError as error:
            raise StudyError(f"In the leak replay, whose data stop at {date:%Y-%m-%d}: {error}") from None
        cut = cut.astype({study.panel.entity: bars[study.panel.entity].dtype})
        known, rows = universe_rows(cut, study), rows[rows["feature_date"] <= date]
        since = rows["feature_date"].drop_duplicates().iloc[-REPLAYED_DATES:].min()
        recent, recent_then = (one[one["feature_date"] >= since].sort_values(BAR) for one in (rows, known))
        found: list[Comparison] = []
        today: dict[str, pd.Series] = {}
        sides = (
            _values(*side, study, sources.folder, threads) for side in ((bars, recent), (cut, recent_then))
        )
        for real, then in zip(*sides, strict=True):
            then = then.reindex(real.index)
            found += [compare_feature(date, real[name], then[name], then[name]) for name in real]
            today |= dict(then.xs(date, level="feature_date").items())
        if study.features.has_python and any(each.status == "leak" for each in found):
            found, today = _without_random(found, today, sources, bars, recent, study, date)
        confirmed = _labels_confirmed_until(rows, known, cut, study)
    values = pd.DataFrame(today).reset_index(drop=True)
    values.attrs["labels_confirmed_until"] = f"{confirmed:%Y-%m-%d}"
    return [asdict(each) | to_mend(each, study.features) for each in found], values


def _values(
    bars: pd.DataFrame, rows: pd.DataFrame, study: Study, folder: Path, threads: int
) -> Iterator[pd.DataFrame]:
    names = list(dict.fromkeys([*study.features.numeric, *study.features.neutralise]))
    formulas = set(study.features.program().names)
    plain, written = (
        [name for name in names if (name in formulas) == is_formula] for is_formula in (False, True)
    )
    index = pd.MultiIndex.from_frame(rows[KEYS].astype({"entity": "str"}))
    for some in filter(
        None, [plain, *(written[at : at + AT_ONCE] for at in range(0, len(written), AT_ONCE))]
    ):
        recipe = recipe_of(some, study.features)
        yield raw_values(recipe, bars, rows[BAR], study, folder, threads=threads)[some].set_axis(index)


def _without_random(
    found: list[Comparison],
    today: dict[str, pd.Series],
    sources: Sources,
    bars: pd.DataFrame,
    rows: pd.DataFrame,
    study: Study,
    date: pd.Timestamp,
) -> tuple[list[Comparison], dict[str, pd.Series]]:
    """A factor that differs between two builds on the same data is random, and no leak can be shown."""
    builds = (_values(one, rows, study, sources.folder, 1) for one in (bars, every_date(sources, study)))
    random = {
        name
        for one, other in zip(*builds, strict=True)
        for name in one
        if differs(one[name], other[name]).any()
    }
    found = [
        Comparison(f"{date:%Y-%m-%d}", one.subject, 0, 0, "random") if one.subject in random else one
        for one in found
    ]
    return found, {name: values for name, values in today.items() if name not in random}


def _labels_confirmed_until(
    rows: pd.DataFrame, known: pd.DataFrame, cut: pd.DataFrame, study: Study
) -> pd.Timestamp:
    """The first date with a return that the cut sources do not give."""
    label = cast(Return, study.label).model_copy(update={"horizons": []})
    then = known.assign(label=returns_of(known, cut, study, label)["label"].to_numpy())
    # The sources are cut by date alone, so the panel's order is that of the rows' places in either.
    real = rows.take(np.argsort(rows[BAR].to_numpy(), kind="stable")).reset_index(drop=True)
    if not real[KEYS].equals(then[KEYS]):
        then = real[KEYS].merge(then, "left")
    return min(
        real.loc[differs(real["label"], then["label"]), "feature_date"].unique(),
        default=real["feature_date"].max(),
    )


def model_comparison(
    fitter: Fitter, fold: Fold, today: pd.DataFrame, entities: pd.Series, model: Candidate
) -> Comparison:
    """The refit has the stored factors, and only the dates whose returns the replay confirmed."""
    store, features = fitter.store, fitter.study.features
    fit, date = span(fold.fit), range(fold.validation[0], fold.validation[0] + 1)
    real = fitter.fit(fit, model)
    confirmed = int(
        store.dates["feature_date"].searchsorted(pd.Timestamp(today.attrs["labels_confirmed_until"]))
    )
    known = range(fit.start, min(fit.stop, confirmed))
    again = real if known == fit else fitter.from_rows().fit(known, model) if known else None
    bounds, (_, stored) = np.array([0, len(today)]), next(store.blocks(date, features.normalise))
    replayed = stored.copy()  # which a random factor keeps
    if (
        names := [name for name in store.names if name in today]
        if set(features.neutralise) <= set(today)
        else []
    ):
        values = finished(today[names], np.arange(len(today)), in_order(bounds), today[features.neutralise])
        replayed[np.isin(store.names, names)] = for_a_model(values, bounds, features.normalise)
    index = pd.MultiIndex.from_product([entities.astype("str"), [fold.decision_date]], names=KEYS)
    scores: list[NDArray[np.float64] | float] = [
        real.scores(store.names, stored),
        again.scores(store.names, replayed) if again else np.nan,
    ]
    found = compared(fold.name, "model", *(pd.Series(one, index) for one in scores))
    return replace(found, cause="features" if known == fit else "labels") if found.cause else found
