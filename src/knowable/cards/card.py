"""A frozen card: a folder that scores as it did on the day it was made."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knowable.binning.scorecard import Scorecard
from knowable.dataframes import in_pandas
from knowable.errors import StudyError
from knowable.notices import warn
from knowable.settings.cards import FILES, RECORD, read_record
from knowable.settings.loading import checked
from knowable.settings.study import Study


@dataclass(frozen=True)
class Card:
    """A frozen scorecard, as `load_card` gives it."""

    folder: Path
    scorecard: Scorecard = field(repr=False)
    study: Study = field(repr=False)
    record: dict[str, Any] = field(repr=False)

    @property
    def features(self) -> list[str]:
        return list(self.scorecard.bins)

    @property
    def decision_date(self) -> pd.Timestamp:
        return pd.Timestamp(self.record["decision_date"])

    def score(self, frame: Any) -> pd.DataFrame:
        """Score every row of a frame.

        Parameters
        ----------
        frame : pandas.DataFrame or polars.DataFrame
            The card's features, or else the panel's columns that they are computed from. Dated joins and
            events are read at the config's paths, from the working directory or else the card's study.

        Returns
        -------
        pandas.DataFrame
            `probability`, `score`, `reason_1`, `reason_2` and so on, under the frame's index. Where a
            feature compares rows, those outside the study's universe have none.
        """
        # Imported here, as it loads the readers.
        from knowable.cards.scoring import features_of

        if not isinstance(frame := in_pandas(frame), pd.DataFrame):
            raise StudyError(f"A card scores a pandas or Polars DataFrame, not a {type(frame).__name__}.")
        rows = features_of(frame.rename(columns=str).reset_index(drop=True), self)
        return self.scored(rows).reindex(range(len(frame))).set_axis(frame.index)

    def scored(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For rows that hold the features as the study reads them."""
        located = self.scorecard.locate(rows)
        for feature, bins in self.scorecard.bins.items():
            if count := np.bincount(located[feature], minlength=len(bins.rows))[~bins.is_known].sum():
                warn("unseen_values", feature=feature, rows=count)
        return self.scorecard.scored(located).set_axis(rows.index)


def load_card(path: str | Path) -> Card:
    """Open a card that `knowable freeze` made.

    A card with `python` features runs their code when it scores, so open only those that you trust.

    Parameters
    ----------
    path : str or pathlib.Path
        The card's folder, such as ``"cards/2025a"``.

    Returns
    -------
    Card
        Its ``score(frame)`` takes a pandas or Polars frame, and gives each row's `probability`, `score`
        (higher is safer) and reasons. Its ``features`` names those that carry points.

    Raises
    ------
    ValueError
        If the folder is no card, has been altered, or comes from a later release.

    Examples
    --------
    A small card, fitted on simulated loans, comes with the package.

    >>> from importlib.resources import files
    >>> card = load_card(files("knowable") / "cards" / "example")
    >>> loans = pd.DataFrame({"bureau_score": [720, 590], "purpose": ["car", "business"]})
    >>> card.score(loans)[["score", "reason_1", "reason_2"]]
       score      reason_1 reason_2
    0    562  bureau_score      NaN
    1    499  bureau_score  purpose
    """
    folder = Path(path).absolute()
    record = read_record(folder)
    for name, digest in record["files"].items():
        if not (file := folder / FILES / name).is_file() or file_digest(file) != digest:
            raise StudyError(f"{file} is missing, or is not as it was frozen. Restore the card from a copy.")
    study = checked(record["config"], str(folder / RECORD))
    return Card(folder, Scorecard.from_json(json.dumps(record["scorecard"])), study, record)


def file_digest(file: Path) -> str:
    """Line ends do not count, as Git changes them on Windows."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
