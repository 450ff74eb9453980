"""A scorecard's report as its reviewer reads it: the answers first, then the evidence in their order."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from knowable.report.sentences.facts import Context, items_of
from knowable.settings.data import Filter

# The sections that open it, each with the tables that lead it. What they leave stays where it was, below.
ORDER = {
    "sample": ["sample_audit", "label_audit", "horizon_audit", "vintage", "roll_rates", "split_audit"],
    "features": ["feature_screening", "stepwise", "woe_bins"],
    "card": ["coefficients", "scorecard"],
    "performance": ["holdout", "score_bands", "walk_forward", "verdict"],
    "decisions": ["cutoffs", "swap_sets"],
}
Sections = dict[str, dict[str, Any]]


class Answer(NamedTuple):
    topic: str
    text: str
    table: str  # that holds the evidence


def has_card(context: Context) -> bool:
    return len(context.tables.get("scorecard", ())) > 0


def in_a_reviewers_order(sections: Sections) -> Sections:
    rest = {section: dict(items) for section, items in sections.items()}
    homes = {name: items for items in rest.values() for name in items}
    first = {
        section: {name: homes[name].pop(name) for name in names if name in homes}
        for section, names in ORDER.items()
    }
    ordered = {section: first.get(section, {}) | rest.get(section, {}) for section in first | rest}
    return {section: items for section, items in ordered.items() if any(items.values())}


def answers(sections: Sections, context: Context) -> list[Answer]:
    """Where a table's own sentence answers the question, it is that sentence, so that the two agree."""
    said = {name: item.sentence for items in sections.values() for name, item in items.items() if item}
    parts = {
        "sample": ("sample_audit", [said["sample_audit"], *_universe(context)]),
        "label": ("label_audit" if "label_audit" in said else "sample_audit", _label(context)),
        "features": ("feature_screening", _path(context)),
        "points": ("scorecard", [said["scorecard"]]),
        "performance": ("holdout", [*_performance(context), said.get("walk_forward", "")]),
        "cutoffs": ("cutoffs", [said["cutoffs"], said.get("swap_sets", "")]),
        "limits": ("data_audit", _limits(context)),
    }
    join = context.words("space").join
    return [Answer(topic, join(filter(None, texts)), table) for topic, (table, texts) in parts.items()]


def _universe(context: Context) -> Iterator[str]:
    universe, words = context.study.universe, context.words

    def worded(rule: Filter) -> str:
        low, high = ("" if bound is None else str(bound).removesuffix(".0") for bound in (rule.min, rule.max))
        within = " ".join(filter(None, [low and f"{low} ≤", rule.column, high and f"≤ {high}"]))
        return f"{rule.column} = {' / '.join(rule.values)}" if rule.values else within

    kept = [*map(worded, universe.keep), *filter(None, [universe.where])]
    if universe.start or universe.end:
        kept.append(
            worded(Filter(column=str(context.study.panel.date), min=universe.start, max=universe.end))
        )
    for key, rules in {"keeps": kept, "drops": list(map(worded, universe.drop))}.items():
        if rules:
            yield words(f"document.{key}", rules=words.names(rules, len(rules)))
    if context.study.panel.date:
        train, holdout = context.tables["split_audit"].head(2).to_dict("records")
        yield words("document.dates", train=train, holdout=holdout)


def _label(context: Context) -> Iterator[str]:
    assert context.study.label
    words, label = context.words, vars(context.study.label)
    values = {key: " / ".join(label.get(key) or []) for key in ("positive", "negative")}
    yield words(f"document.label_{label['kind']}", **label | values)
    for key in ("event_date", "negative", "indeterminate", "lag_days", "observed_until"):
        if label.get(key):
            yield words(f"document.{key}", **label | values)
    rates = context.tables["sample_audit"].set_index("part")["positive_rate"]
    yield words("document.rates", train=rates["train"], holdout=rates["holdout"])


def _path(context: Context) -> Iterator[str]:
    screening, chosen = context.tables["feature_screening"], context.tables["scorecard"]["feature"].unique()
    yield context.words(
        f"document.select_{context.facts['choice']['model']['select']}",
        total=len(screening),
        passed=screening["selected"].sum(),
        count=len(chosen),
        names=context.words.names(list(chosen), 20),
    )


def _psi(context: Context) -> float:
    return context.tables["score_bands"].query("part == 'holdout'")["psi"].sum()


def _performance(context: Context) -> Iterator[str]:
    scores, psi = items_of(context.tables["holdout"]), _psi(context)
    yield context.words("document.scores", gini=2 * scores["roc_auc"] - 1, psi=psi, **scores)
    if benchmark := context.study.scorecard.benchmark:
        yield context.words.benchmark(scores, benchmark.column)


def _limits(context: Context) -> Iterator[str]:
    words, tables = context.words, context.tables
    chosen, stability, screening = (
        tables["scorecard"]["feature"],
        tables["woe_stability"],
        tables["feature_screening"],
    )
    yield words("document.accepted_only")
    if not context.study.panel.date:
        yield words("document.undated")
    if _psi(context) >= 0.1:
        yield words("document.drifted")
    doubts = {
        "unsteady": stability.loc[~stability["holds"], "feature"],
        "suspicious": screening.loc[screening["grade"] == "suspicious", "feature"],
    }
    for key, features in doubts.items():
        if names := features[features.isin(chosen)].unique().tolist():
            yield words(f"document.{key}", names=words.names(names))
