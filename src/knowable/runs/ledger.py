"""The append-only count of the models that were scored on each holdout."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from knowable.runs.storage import FORMAT, RESULTS, STATE

LOOK = RESULTS / "data" / "look.json"  # names the holdout and the model that the results are about
LEDGER = STATE / "looks.jsonl"


def record_look(look_file: Path, study: Path) -> None:
    look = json.loads(look_file.read_bytes())
    if look["model"] not in _models(look["holdout"], study):
        line = json.dumps({"format": FORMAT, "time": datetime.now().astimezone().isoformat()} | look)
        with (study / LEDGER).open("a", encoding="utf-8") as ledger:
            # The newline comes first, so that a line cut short by a crash cannot swallow this one.
            ledger.write(f"\n{line}")


def looks_so_far(study: Path) -> int:
    """On the holdout of the current results."""
    record_look(study / LOOK, study)
    return len(_models(json.loads((study / LOOK).read_bytes())["holdout"], study))


def _models(holdout: str, study: Path) -> set[str]:
    models = set()
    for line in (study / LEDGER).read_bytes().splitlines() if (study / LEDGER).exists() else []:
        with suppress(ValueError, KeyError, TypeError):
            if (look := json.loads(line))["holdout"] == holdout:
                models.add(look["model"])
    return models
