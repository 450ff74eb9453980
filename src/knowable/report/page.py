"""The report: one page that needs no network."""

import base64
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from knowable.report.cells import typed_table
from knowable.report.grid import Cell, grid
from knowable.report.names import bin_figure_names
from knowable.report.sentences import own_function
from knowable.report.sentences.facts import Context, facts_of
from knowable.report.templating import render
from knowable.settings.study import Study
from knowable.wording.tables import table_words
from knowable.wording.words import Wording, filled

Layout = dict[str, dict[str, list[str]]]  # by section and table, the figures beside it
# Rows of these checks call for action; the others describe limits of the file.
ALARMING = ("near_label", "published_later")


@dataclass(frozen=True)
class Item:
    name: str
    title: str
    sentence: str
    cautions: list[str]
    figures: list[tuple[str, str]]  # description and image
    columns: dict[str, str]  # with their headings
    rows: list[list[Cell]]
    total_rows: int
    csv: str

    @cached_property
    def is_numeric(self) -> list[bool]:
        return [any(cell.number is not None for cell in column) for column in zip(*self.rows, strict=True)]


def render_page(
    study: Study, layout: Layout, tables: list[Path], figures: list[Path], facts: dict[str, Any]
) -> str:
    words = Wording(study.language)
    files, images = {path.stem: path for path in tables}, {path.stem: path for path in figures}
    context = Context(study, {name: typed_table(path) for name, path in files.items()}, facts, words)
    sections = {
        section: {
            name: _item(section, name, files[name], _figures(name, beside, images, context), context)
            if name in files
            else None
            for name, beside in items.items()
        }
        for section, items in layout.items()
        if files.keys() & items.keys()
    }
    findings, checks = facts.get("leaks_accepted", []), [c for c in facts.get("data_checks", []) if c["rows"]]
    return render(
        "page.html",
        words=words,
        question=_question(study, words),
        is_simulated=bool(study.simulate),
        verdict=context.tables["verdict"].iloc[0].to_dict() if "verdict" in files else None,
        scores=context.tables["holdout"].set_index("metric")["value"].to_dict()
        if "holdout" in files
        else None,
        leaks=[words.finding(found) for found in findings if found["status"] == "leak"],
        alarms=[words.check(check) for check in checks if check["check"] in ALARMING],
        notices=[
            *(words.finding(found) for found in findings if found["status"] != "leak"),
            *map(words.check, _limits(checks, words)),
        ],
        exchange=getattr(sections.get("federated", {}).get("federated_iv"), "sentence", None),
        sections=sections,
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
    name: str, beside: list[str], images: dict[str, Path], context: Context
) -> list[tuple[str, str]]:
    if name == "woe_bins":
        features = context.study.features.names
        figure_of = dict(zip(features, bin_figure_names(features), strict=True))
        described = {
            figure_of[feature]: feature for feature in context.tables["feature_screening"]["feature"]
        }
    else:
        described = {figure: context.words(f"figure.{figure}") for figure in beside}
    return [(description, _encoded(images[figure])) for figure, description in described.items()]


def _item(section: str, name: str, file: Path, figures: list[tuple[str, str]], context: Context) -> Item:
    table, words = context.tables[name], context.words
    own = table_words(name, words.language)
    if table.empty:
        return Item(name, own["title"], own.get("empty", ""), [], [], {}, [], 0, _encoded(file))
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
        len(table),
        _encoded(file),
    )


def _encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()
