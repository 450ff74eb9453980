"""What every summary says of its study: on which rows, and with which features."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from knowable.report.sentences.facts import Context, top
from knowable.settings.data import Filter


class Answer(NamedTuple):
    topic: str
    text: str
    table: str  # that holds the evidence


def answered(parts: Mapping[str, tuple[str, Iterable[str]]], context: Context) -> list[Answer]:
    join = context.words("space").join
    return [Answer(topic, join(filter(None, texts)), table) for topic, (table, texts) in parts.items()]


def answers(said: dict[str, str], context: Context) -> list[Answer]:
    """For a study with no card. `said` has each table's sentence."""
    words = context.words
    train, holdout = context.tables["split_audit"]["rows"].head(2)
    parts: dict[str, tuple[str, Iterable[str]]] = {
        "sample": ("split_audit", [*universe(context), words("document.rows", train=train, holdout=holdout)])
    }
    if "factor_summary" in said:
        selected = context.tables["factor_summary"].query("selected")["feature"].tolist()
        named = [words("document.selected", names=words.names(selected, 10))] * bool(selected)
        parts |= {
            "returns": ("return_audit", [words("document.label_return", **vars(context.study.label))]),
            "factors": ("factor_summary", [*named, said["factor_summary"]]),
            "trading": ("top_bucket", [said["top_bucket"]]),
            "holdout": ("holdout", [said["holdout"], said["factor_holdout"]]),
        }
    else:
        counts = {"count": len(in_the_model(context)), "total": len(context.tables["feature_screening"])}
        told = [words("document.used", **counts), *strongest(context), *suspicious(context)]
        parts["features"] = ("feature_screening", told)
    return answered(parts, context)


def universe(context: Context) -> Iterator[str]:
    rules, words = context.study.universe, context.words
    kept = [*map(_worded, rules.keep), *filter(None, [rules.where])]
    if rules.start or rules.end:
        kept.append(_worded(Filter(column=str(context.study.panel.date), min=rules.start, max=rules.end)))
    for key, listed in {"keeps": kept, "drops": list(map(_worded, rules.drop))}.items():
        if listed:
            yield words(f"document.{key}", rules=words.names(listed, len(listed)))
    if rules.listed_from:
        yield words("document.listed", column=rules.listed_from, days=rules.min_listed_days)
    if context.study.panel.date:
        train, holdout = context.tables["split_audit"].head(2).to_dict("records")
        yield words("document.dates", train=train, holdout=holdout)


def in_the_model(context: Context) -> list[str]:
    tables, select = context.tables, context.facts["choice"]["model"]["select"]
    if len(tables.get("scorecard", ())):
        return tables["scorecard"]["feature"].unique().tolist()
    if select == "stepwise":
        return (
            tables["stepwise"]
            .drop_duplicates("feature", keep="last")
            .query("action == 'add'")["feature"]
            .tolist()
        )
    screening = tables["feature_screening"]
    return screening.loc[screening["selected"] | (select == "all"), "feature"].tolist()


def strongest(context: Context) -> Iterator[str]:
    """Of those that the model uses, and why it lacks one that is stronger still."""
    words, screening = context.words, context.tables["feature_screening"]
    is_used = screening["feature"].isin(in_the_model(context))
    if is_used.any():
        yield words("document.strongest", **top(screening[is_used], screening["iv"][is_used]))
    if screening["iv"].max() > max(screening["iv"][is_used], default=0):
        first = top(screening, screening["iv"])
        reason = words("reason.stepwise") if first["selected"] else words.reasons([first])[0]
        yield words("document.left_out", **first | {"reason": reason})


def suspicious(context: Context) -> Iterator[str]:
    if names := context.tables["feature_screening"].query("grade == 'suspicious'")["feature"].tolist():
        yield context.words("document.suspicious", names=context.words.names(names, 20))


def _worded(rule: Filter) -> str:
    if rule.values:
        return f"{rule.column} = {' / '.join(rule.values)}"
    low, high = ("" if bound is None else str(bound).removesuffix(".0") for bound in (rule.min, rule.max))
    if low and high:
        return f"{low} ≤ {rule.column} ≤ {high}"
    return f"{rule.column} ≥ {low}" if low else f"{rule.column} ≤ {high}"
