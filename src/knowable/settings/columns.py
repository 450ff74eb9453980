"""Which source columns a study reads, and as what."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from knowable.calendars import MONTH, YEAR
from knowable.settings.data import Universe
from knowable.settings.features import Features

if TYPE_CHECKING:
    from knowable.labels.base import Label

Kind = Literal["text", "number", "date", "auto"]
TEXT_OPS = ("cross",)
SAME_KIND_OPS = ("fill", "lag")


@dataclass(frozen=True)
class ReadPlan:
    """All that reading depends on, so that most changes to the config read no file again."""

    columns: dict[str, Kind]
    others: bool  # a python feature sees every column
    since: dt.date | None
    listed_from: str | None


def source_columns(features: Features, universe: Universe, label: "Label | None") -> dict[str, Kind]:
    """A column that is used both as a number and as text is read as a number, and spelled out later."""
    kinds: dict[str, Kind] = {}

    def want(kind: Kind, *names: str | None) -> None:
        precedence = ["auto", "text", "number", "date"]
        for name in filter(None, names):
            kinds[name] = max(kind, kinds.get(name, "auto"), key=precedence.index)

    want("number", *features.numeric)
    want("text", *features.categorical)
    for kind, name in label.columns if label else []:
        want(kind, name)
    for step in reversed(features.derived):
        result = kinds.pop(step.name, "auto")
        want(result if step.op in SAME_KIND_OPS else "text" if step.op in TEXT_OPS else "number", *step.of)
        want("text", step.within)
    want("date", universe.listed_from)
    for rule in (*universe.keep, *universe.drop):
        want(
            "text" if rule.values else "date" if isinstance(rule.bounds[0], dt.date) else "number",
            rule.column,
        )
    return dict(sorted(kinds.items()))


def first_date_needed(features: Features, universe: Universe) -> dt.date | None:
    """The start of the year that the earliest look-back reaches into. A python feature may need anything."""
    if not universe.start or features.has_python:
        return None
    reached = MONTH.first_day(
        MONTH.number(universe.start) - sum(step.months or 0 for step in features.derived)
    )
    return YEAR.first_day(YEAR.number(reached))
