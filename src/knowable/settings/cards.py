"""A frozen card's record, and the settings that a study takes from the card that it monitors."""

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from knowable.errors import StudyError
from knowable.settings.base import PortablePath, Section

if TYPE_CHECKING:
    from knowable.settings.study import Study

FORMAT = 1
RECORD = "card.json"
FILES = "files"  # the folder that stands for the study's, with the feature code and what it reads
OF_A_FIT = ("split", "transforms", "binning", "screening", "scorecard", "model")


class Monitor(Section):
    card: PortablePath = Field(description="The folder of a frozen card, such as `cards/2025a`.")
    period: Literal["week", "month", "quarter", "year"] = Field("month", description="What a line covers.")


def sealed(content: dict[str, Any]) -> dict[str, Any]:
    seal = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    return {"kind": "card", "format": FORMAT, **content, "seal": seal}


def read_record(card: Path) -> dict[str, Any]:
    if not (file := card / RECORD).is_file():
        raise StudyError(f"{card.absolute()} is no card, as it has no {RECORD}. `knowable freeze` makes one.")
    try:
        record = json.loads(file.read_bytes())
        is_later = record["format"] > FORMAT
        content = {key: value for key, value in record.items() if key not in ("kind", "format", "seal")}
        is_whole = sealed(content)["seal"] == record.get("seal")
    except (ValueError, KeyError, TypeError):
        is_later = is_whole = False
    if is_later:
        raise StudyError(
            f"{file} has format {record['format']}, and this release reads up to {FORMAT}. Upgrade knowable."
        )
    if not is_whole:
        raise StudyError(f"{file} is damaged, or was edited after it was frozen. Restore it from a copy.")
    return content


def card_features(record: dict[str, Any]) -> list[str]:
    return [entry["feature"] for entry in record["scorecard"]["features"]]


def monitoring_config(config: dict[str, Any], frozen: "Study", selected: list[str]) -> dict[str, Any]:
    """The features are always the card's. So are the keys, joins, events and universe that are not given."""
    assert frozen.label
    features, given = frozen.features, {key: value for key, value in config.items() if value is not None}
    needed = features.behind(features.names if features.has_python else [*selected, *features.neutralise])
    needed |= features.behind(name for _, name in frozen.label.columns if name and "label" in given)
    needed |= features.behind(step.name for step in features.derived if features.has_python)
    program = features.program()
    own = features.model_dump(mode="json") | {
        "formulas": {name: program.canonical(name) for name in program.names if name in needed},
        "sets": [],
        "derived": [
            step.model_dump(mode="json")
            for step in features.derived
            if step.name in needed or step.before_sampling
        ],
        "numeric": [name for name in features.numeric if name in selected and name not in program.names],
        "categorical": [name for name in features.categorical if name in selected],
    }
    inherited = frozen.model_dump(mode="json", include={"panel", "joins", "events", "universe"})
    universe = inherited["universe"] | {"start": None, "end": None}
    for key in ("keep", "drop"):  # new rows have no outcome to filter on
        universe[key] = [rule for rule in universe[key] if rule["column"] not in frozen.label.outcome_columns]
    if isinstance(mine := given.get("universe", {}), dict):
        given["universe"] = universe = universe | mine
        if isinstance(where := universe["where"], str):  # its helpers may be gone
            universe["where"] = features.program({"universe.where": where}).canonical("universe.where")
    keys = {key: inherited["panel"][key] for key in ("entity", "date", "frequency", "missing")}
    if isinstance(panel := given.get("panel"), dict):
        given["panel"] = keys | panel
    return inherited | {key: value for key, value in given.items() if key not in OF_A_FIT} | {"features": own}
