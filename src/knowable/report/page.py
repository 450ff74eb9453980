"""The report: one page that needs no network."""

import base64
import codecs
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from knowable.audits.checks import ALARMING
from knowable.report import document
from knowable.report.cells import MOST_LINES, typed_table
from knowable.report.grid import Cell, grid
from knowable.report.sentences import own_function
from knowable.report.sentences.facts import Context, facts_of
from knowable.report.templating import render
from knowable.settings.study import Study
from knowable.wording.tables import table_words
from knowable.wording.words import Wording, filled

Layout = dict[str, dict[str, list[str]]]  # by section and table, the figures beside it
EMBEDDED_BYTES = 300_000  # a larger table is linked to, in results/tables/


@dataclass(frozen=True)
class Item:
    name: str
    title: str
    sentence: str
    cautions: list[str]
    figures: list[tuple[list[str], str]]  # the name and any lines of caption, and the image
    columns: dict[str, str]  # with their headings
    rows: list[list[Cell]]
    total_rows: int
    link: str

    @cached_property
    def is_numeric(self) -> list[bool]:
        return [any(cell.number is not None for cell in column) for column in zip(*self.rows, strict=True)]


def render_page(
    study: Study, layout: Layout, tables: list[Path], figures: list[Path], facts: dict[str, Any]
) -> str:
    words = Wording(study.language)
    files, images = {path.stem: path for path in tables}, {path.stem: path for path in figures}
    longest = MOST_LINES if "factor_ic" in files else None
    context = Context(study, {name: typed_table(path, longest) for name, path in files.items()}, facts, words)
    sections = {
        section: {
            name: _item(section, name, files[name], _figures(section, name, beside, images, context), context)
            if name in files
            else None
            for name, beside in items.items()
        }
        for section, items in layout.items()
        if files.keys() & items.keys()
    }
    findings, checks = facts.get("leaks_accepted", []), [c for c in facts.get("data_checks", []) if c["rows"]]
    # A signal among survivors may be no more than their survival.
    is_signal = "verdict" in files and list(context.tables["verdict"]["verdict"]) == ["signal"]
    doubts = [
        check | {"subject": Path(check["subject"]).name}
        for check in checks
        if is_signal and check["check"] == "survivors_only"
    ]
    checks = [check for check in checks if not (doubts and check["check"] == "survivors_only")]
    return render(
        "page.html",
        words=words,
        question=words("question.monitor", **facts["monitor"])
        if "monitor" in facts
        else _question(study, words),
        monitoring=facts.get("monitor"),
        answers=document.answers(sections, context) if document.has_card(context) else [],
        is_simulated=bool(study.simulate),
        verdict=context.tables["verdict"].iloc[0].to_dict() if "verdict" in files else None,
        key_figures=_key_figures(context) if "holdout" in files else [],
        beside_verdict=[
            *map(words.check, doubts),
            *[words("no_costs")] * (getattr(study.label, "cost", None) == 0),
        ],
        leaks=[words.finding(found) for found in findings if found["status"] == "leak"],
        alarms=[words.check(check) for check in checks if check["check"] in ALARMING],
        notices=[
            *(words.finding(found) for found in findings if found["status"] != "leak"),
            *map(words.check, _limits(checks, words)),
        ],
        exchange=getattr(sections.get("federated", {}).get("federated_iv"), "sentence", None),
        sections=document.in_a_reviewers_order(sections) if document.has_card(context) else sections,
        absent=lambda name: table_words(name, study.language)["absent"],
    )


def _limits(checks: list[dict[str, Any]], words: Wording) -> list[dict[str, Any]]:
    """One line for all the static attributes, and files by their names alone."""
    static = [check for check in checks if check["check"] == "static_attribute"]
    others = [check for check in checks if check["check"] not in (*ALARMING, "static_attribute")]
    return [
        *(check | {"subject": Path(check["subject"]).name or check["subject"]} for check in others),
        *(check | {"subject": words.names([one["subject"] for one in static])} for check in static[:1]),
    ]


def _question(study: Study, words: Wording) -> str:
    label, names = study.label, study.features.names
    features = words("question.many", count=len(names)) if len(names) > 1 else words.names(names)
    if label and study.is_modelled:
        return label.question(words, features)
    return words("question.federated", column=getattr(label, "column", ""))


def _figures(
    section: str, name: str, beside: list[str], images: dict[str, Path], context: Context
) -> list[tuple[list[str], str]]:
    describe = own_function(section, f"{name}_figures")
    described = (
        describe(beside, context) if describe else {one: [context.words(f"figure.{one}")] for one in beside}
    )
    return [(lines, _encoded(images[figure])) for figure, lines in described.items()]


def _key_figures(context: Context) -> list[tuple[str, str]]:
    """Beside the verdict."""
    words, tables = context.words, context.tables
    scores = tables["holdout"].set_index("metric")["value"]
    shown = [
        (words("on_holdout", metric=words.get("term", name)), _figure(scores[name], ".3f"))
        for name in scores.index[:3]
    ]
    if "top_bucket" not in tables:
        return shown
    net, selected = tables["top_bucket"]["net"].mean(), tables["factor_summary"]["selected"]
    return [
        (words("net_return", **vars(context.study.label)), _figure(net, "+.2%")),
        (words("selected_factors"), f"{selected.sum()} / {len(selected)}"),
        shown[0],
    ]


def _figure(value: float, style: str) -> str:
    return "–" if pd.isna(value) else format(value, style)


def _item(
    section: str, name: str, file: Path, figures: list[tuple[list[str], str]], context: Context
) -> Item:
    table, words = context.tables[name], context.words
    own = table_words(name, words.language)
    if table.empty:
        return Item(
            name,
            own["title"],
            own.get("empty_of_returns" if section == "score" and name == "walk_forward" else "empty", ""),
            [],
            [],
            {},
            [],
            0,
            _link(file),
        )
    describe, arrange = own_function(section, name), own_function(section, f"{name}_shown")
    phrases = describe(table, context) if describe else [("sentence", facts_of(table))]
    said = {
        key: filled(own[key], values) for key, values in [*[("caution", {})] * ("caution" in own), *phrases]
    }
    shown = arrange(table, context) if arrange else table
    return Item(
        name,
        own["title"],
        words("space").join(text for key, text in said.items() if not key.startswith("caution")),
        [text for key, text in said.items() if key.startswith("caution")],
        figures,
        {column: own.get("columns", {}).get(column) or words.heading(column) for column in shown},
        grid(shown, words),
        table.attrs["rows"],
        _link(file),
    )


def _link(file: Path) -> str:
    is_small = file.stat().st_size <= EMBEDDED_BYTES
    # The mark tells Excel that the text is UTF-8.
    data = base64.b64encode(codecs.BOM_UTF8 + file.read_bytes()).decode() if is_small else None
    return f"data:text/csv;charset=utf-8;base64,{data}" if data else f"tables/{file.name}"


def _encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()
