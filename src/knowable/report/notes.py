"""Writes into a finished report what only its run knows: looks, changes, warnings and versions."""

import json
import re
from pathlib import Path

import yaml

from knowable.report.templating import render
from knowable.runs.history import differences
from knowable.runs.storage import Record, replacing
from knowable.wording.words import Wording

SLOT = re.compile(r"<!--run:(\w+)-->.*?<!--/run-->", re.DOTALL)
WORDED_IN_THE_PAGE = ("data_audit", "leak_gate")


def annotate(page: Path, manifest: Record, last: Record | None) -> None:
    stages = manifest["stages"]
    notes = render(
        "notes.html",
        words=Wording(manifest["config"]["language"]),
        manifest=manifest,
        last=last,
        changes=differences(last, manifest) if last else None,
        warnings=dict.fromkeys(
            w for name in stages if name not in WORDED_IN_THE_PAGE for w in stages[name]["warnings"]
        ),
        config=yaml.safe_dump(
            manifest["config"], allow_unicode=True, sort_keys=False, default_flow_style=None
        ),
        typed=lambda value: json.dumps(value, ensure_ascii=False),
    )
    filled = {slot[1]: slot[0] for slot in SLOT.finditer(notes)}
    text = SLOT.sub(lambda slot: filled[slot[1]], page.read_text(encoding="utf-8"))
    with replacing(page) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")
