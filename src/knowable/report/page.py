"""The report: one page that needs no network."""

import base64
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from knowable.report.cautions import cautions
from knowable.report.cells import typed_table
from knowable.report.grid import Cell, grid
from knowable.report.names import bin_figure_names
from knowable.report.readings import READINGS, Context
from knowable.report.templating import render
from knowable.settings.study import Study
from knowable.wording.words import Wording

# The reading order, and the figures beside each table. A table that is not named here closes the page.
LAYOUT: dict[str, dict[str, list[str]]] = {
    "data": {"horizon_audit": [], "data_audit": [], "leak_audit": []},
    "splits": {
        "split_audit": [], "time_fold_audit": ["folds"], "oof_fold_audit": [], "groupkfold_audit": [],
    },
    "transforms": {
        "winsor_audit": [], "winsor_sensitivity": [], "scaling_audit": [], "encoding_comparison": [],
        "pca_variance": ["pca_scree", "pca_biplot"], "pca_loadings": [], "pca_stability": [],
    },
    "features": {
        "feature_screening": ["iv_ranking"], "woe_bins": [], "woe_stability": [],
        "feature_correlation": ["correlation"], "binning_comparison": [],
    },
    "model": {
        "grid_search": [], "class_weights": [], "pipeline_audit": [], "fitted_state": [],
        "sparse_memory": [], "parallel_timing": [], "resource_plan": [],
    },
    "holdout": {
        "holdout": ["holdout_roc", "holdout_pr", "holdout_ks"], "walk_forward": ["walk_forward"],
        "verdict": [], "scorecard": [], "score_bands": ["score_bands"],
    },
    "federated": {"federated_iv": [], "federated_bins": ["federated_woe"], "federated_pearson": []},
}  # fmt: skip
# Rows of these checks call for action; the others describe limits of the file.
ALARMING = ("near_label", "published_later")


@dataclass(frozen=True)
class Item:
    name: str
    reading: str
    cautions: list[str]
    figures: list[tuple[str, str]]  # description and image
    columns: list[str]
    rows: list[list[Cell]]
    total_rows: int
    csv: str

    @cached_property
    def is_numeric(self) -> list[bool]:
        return [any(cell.number is not None for cell in column) for column in zip(*self.rows, strict=True)]


def render_page(study: Study, tables: list[Path], figures: list[Path], facts: dict[str, Any]) -> str:
    words = Wording(study.language)
    files, images = {path.stem: path for path in tables}, {path.stem: path for path in figures}
    context = Context(study, {name: typed_table(path) for name, path in files.items()}, facts, words)
    placed = {name for items in LAYOUT.values() for name in items}
    layout: dict[str, dict[str, list[str]]] = LAYOUT | {
        "other": {name: [] for name in files if name not in placed}
    }
    sections = {
        section: {
            name: _item(name, files[name], _figures(name, beside, images, context), context)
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
        exchange=getattr(sections.get("federated", {}).get("federated_iv"), "reading", None),
        sections=sections,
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
    if not (label and study.is_modelled):
        return words("question.federated", column=label.column if label else "")
    if label.kind == "top_quantile":
        return words(
            "question.top_quantile",
            features=features,
            share=f"{100 * (1 - label.quantile):.4g}%",
            **vars(label),
        )
    key = "question.outcome_within" if label.horizon_months else "question.outcome"
    values = (
        label.positive[0] if len(label.positive) == 1 else words("question.values", first=label.positive[0])
    )
    return words(key, features=features, values=values, **vars(label))


def _figures(
    name: str, beside: list[str], images: dict[str, Path], context: Context
) -> list[tuple[str, str]]:
    described = {figure: context.words(f"figure.{figure}") for figure in beside if figure in images}
    if name == "woe_bins":
        features = context.study.features.names
        figure_of = dict(zip(features, bin_figure_names(features), strict=True))
        described = {
            figure_of[feature]: feature for feature in context.tables["feature_screening"]["feature"]
        }
    return [(description, _encoded(images[figure])) for figure, description in described.items()]


def _item(name: str, file: Path, figures: list[tuple[str, str]], context: Context) -> Item:
    table, words = context.tables[name], context.words
    if table.empty:
        return Item(name, words.phrases["empty"].get(name, ""), [], [], [], [], 0, _encoded(file))
    phrases = READINGS[name](table, context) if name in READINGS else []
    shown = _for_display(name, table, context)
    return Item(
        name,
        words("space").join(words(f"reading.{key}", **values) for key, values in phrases),
        [words(f"caution.{key}") for key in cautions(name, context)],
        figures,
        shown.columns.tolist(),
        grid(shown, words),
        len(table),
        _encoded(file),
    )


def _for_display(name: str, table: pd.DataFrame, context: Context) -> pd.DataFrame:
    """Sentences in the reader's language, and first the rows that matter where a table may be cut short."""
    words = context.words
    match name:
        case "data_audit":
            return table.assign(message=list(map(words.check, context.facts["data_checks"])))
        case "feature_screening":
            reasons = [words(f"reason.{row['reason_code']}", **row) for row in table.to_dict("records")]
            first = ["feature", "iv", "grade", "selected", "reason"]
            rest = table.columns.drop([*first, "reason_code", "correlated_with", "correlation"])
            return table.assign(reason=reasons)[[*first, *rest]]
        case "feature_correlation":
            return table.sort_values("woe_r", key=abs, ascending=False, kind="stable")
        case "leak_audit":
            return table.sort_values("rows_changed", ascending=False, kind="stable")
        case "pca_loadings":
            return table.iloc[:, :11]
    return table


def _encoded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()
