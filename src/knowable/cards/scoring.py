"""From a file or a frame to a card's features, by the path that its study took."""

import datetime as dt
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from knowable.artifacts import write_frame
from knowable.audits.surprises import warn_of_surprises
from knowable.binning.inputs import columns_of
from knowable.cards.card import Card, load_card
from knowable.errors import StudyError
from knowable.notices import suggestion, warn
from knowable.panel.build import feature_rows
from knowable.reading.locate import source_files
from knowable.scoring.asked import Scored, asked_rows, with_keys
from knowable.scoring.narrowing import S, for_scoring, laid_out_like, reading_events
from knowable.scoring.new_rows import needs_other_rows, new_panel
from knowable.settings.cards import FILES
from knowable.settings.data import Join, Panel, Universe
from knowable.settings.study import Study
from knowable.text import MISSING_TEXT, as_text

PLACE = "_place"  # a row's position in the caller's frame, carried as one more column


class Predictor:
    """`knowable predict --card`. `folder` is where the config's paths to events and dated joins start."""

    def __init__(
        self, path: Path, folder: Path, events: Mapping[str, Path], joins: Mapping[str, Path]
    ) -> None:
        self.card, self.folder = load_card(path), folder
        self.study = _study_of(self.card, folder, events, joins)

    def owns(self, file: Path) -> bool:
        read = [(self.folder / source.path).resolve() for source in self.study.sources.values()]
        return file in read or file.is_relative_to(self.card.folder.resolve())

    def predict(self, file: Path, date: dt.date | None) -> Scored:
        card, study, record = self.card, self.study, self.card.record
        known = f", fitted on what was known before {record['decision_date']}" * bool(study.panel.date)
        notes = [f"Card: {record['name']}, frozen from run {record['run']}{known}."]
        frame, sources, _ = new_panel(study, file, card.folder / FILES, notes, alone=True, home=self.folder)
        rows = asked_rows(frame, sources, study, card.decision_date, date, file, notes)
        if study.panel.date and needs_other_rows(study):
            notes.append("A feature that looks back, or at other rows, sees only the rows of --input.")
        warn_of_surprises(rows[list(record["training"]["percentiles"])], _like_training(card))
        return Scored(with_keys(card.scored(rows), rows, study), notes)


def features_of(frame: pd.DataFrame, card: Card) -> pd.DataFrame:
    """Under the frame's index, which counts from 0."""
    panel, features = card.study.panel, card.study.features
    numeric = [name for name in card.features if name in features.numeric]
    is_given = set(card.features) <= set(frame) and not (features.neutralise or features.normalise != "none")
    if is_given and not panel.missing and all(one.kind in "fiub" for one in frame[numeric].dtypes):
        given = columns_of(frame, card.features)
        return given.assign(**{name: _categories(given[name]) for name in given if name not in numeric})
    if frame.empty:
        return frame.reindex(columns=card.features)
    study = _for_a_frame(card, is_given)
    with TemporaryDirectory() as scratch:
        mixed = {name: as_text(values) for name, values in frame.items() if values.dtype == object}
        write_frame(frame.assign(**mixed, **{PLACE: frame.index}), file := Path(scratch, "frame.parquet"))
        try:
            built, sources, _ = new_panel(study, file, card.folder / FILES, [], alone=True, home=Path())
        except StudyError as error:
            raise StudyError(str(error).replace(str(file), "the frame")) from None
    rows = feature_rows(built, study.panel, study.features)
    if study.events:
        from knowable.panel.event_features import warn_of_missed_events

        warn_of_missed_events(built.loc[rows.index], sources, study)
    if len(rows) < len(frame):
        warn("unscored_rows", rows=len(frame) - len(rows))
    return rows.set_axis(built.loc[rows.index, PLACE].to_numpy(int))


def _categories(values: pd.Series) -> pd.Series:
    """As the reader spells them. Each distinct value is spelled once."""
    codes, distinct = pd.factorize(as_text(values) if values.dtype == object else values)
    spelled = as_text(pd.Series(distinct))
    merged, names = pd.factorize(spelled.mask(spelled.str.lower().isin(MISSING_TEXT)))
    return pd.Series(pd.Categorical.from_codes(np.append(merged, -1)[codes], names), values.index)


def _study_of(card: Card, folder: Path, events: Mapping[str, Path], joins: Mapping[str, Path]) -> Study:
    """Its paths lead from the card's own files."""
    study, paths = (
        for_scoring(reading_events(card.study, events), card.features),
        [j.path for j in card.study.joins],
    )
    for name in joins.keys() - paths:
        raise StudyError(f"--join: the card joins no {name!r}. {suggestion(name, paths) if paths else ''}")
    tables = []
    for join, kept in zip(study.joins, card.record["joins"], strict=True):
        if join.path in joins:
            tables.append(laid_out_like(join, joins[join.path]))
        else:
            tables.append(
                join.model_copy(update={"path": kept}) if kept else _live(join, join.path, card, folder)
            )
    live = [one if one.name in events else _live(one, one.name, card, folder) for one in study.events]
    return study.model_copy(update={"joins": tables, "events": live})


def _live(source: S, name: str, card: Card, folder: Path) -> S:
    """A table that the card has no copy of: under `folder`, or else in the study that the card lies in."""
    if source.url_from:
        return source
    for start in (folder.absolute(), *card.folder.parents[1:2]):
        with suppress(StudyError):
            source_files(source.path, start)
            return source.model_copy(update={"path": (start / Path(source.path).expanduser()).as_posix()})
    raise StudyError(
        f"The card's features need today's {source.path}, which is not in {folder.absolute()}. Put it there, "
        f"or give predict {'--join' if isinstance(source, Join) else '--events'} {name}=FILE."
    )


def _for_a_frame(card: Card, is_given: bool) -> Study:
    """The frame needs keys, and the universe applies, only where a feature depends on them."""
    study = for_scoring(card.study, card.features) if is_given else _study_of(card, Path(), {}, {})
    features = study.features
    if is_given:
        numeric = [name for name in card.features if name in features.numeric]
        categorical = [name for name in card.features if name not in numeric]
        features = type(features)(numeric=numeric, categorical=categorical)
        study = study.model_copy(update={"features": features, "joins": [], "events": []})
    plain = study.model_copy(update={"universe": Universe()})
    is_relative = needs_other_rows(plain) or features.neutralise or features.normalise != "none"
    kept = {"missing", "time_zone", *["entity", "date"] * bool(is_relative or study.joins or study.events)}
    panel = Panel(path="frame.parquet", **study.panel.model_dump(include=kept))
    universe = study.universe.model_copy(update={"start": None}) if is_relative else plain.universe
    features = features.model_copy(update={"numeric": [*features.numeric, PLACE]})
    return study.model_copy(update={"panel": panel, "universe": universe, "features": features})


def _like_training(card: Card) -> pd.DataFrame:
    """Rows with the training set's range and percentiles, and with a blank where it had any."""
    columns = {}
    for name, percentiles in card.record["training"]["percentiles"].items():
        had_blanks = card.scorecard.bins[name].rows[-2]
        columns[name] = [*percentiles, np.nan if had_blanks else percentiles[50]]
    return pd.DataFrame(columns)
