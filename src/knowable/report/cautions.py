"""What a reader might wrongly conclude from a table, said only where this study invites it."""

import re

from knowable.report.readings import Context

MARKET_CAP = re.compile(r"cap|mv$|^mv|mkt_?val|market_?value|市值", re.IGNORECASE)
PRICE_EARNINGS = re.compile(r"(?<![a-z])p/?e(?![a-z])|市盈率", re.IGNORECASE)
WEAK_LIFT = 1.25
RARE = 0.3


def cautions(name: str, context: Context) -> list[str]:
    """Keys of the wording's group `caution`."""
    study, table = context.study, context.tables[name]
    match name:
        case "horizon_audit":
            is_cap = bool(study.label and MARKET_CAP.search(study.label.column))
            applies = {"market_cap": is_cap, "top_quantile": True}
        case "winsor_audit":
            ranges = context.tables["scaling_audit"]
            negative = ranges.loc[ranges["min"] < 0, "feature"]
            has_log = any(step.op == "log" for step in study.features.derived)
            applies = {
                "winsor": True,
                "negative_pe": any(map(PRICE_EARNINGS.search, negative)),
                "log": has_log,
            }
        case "scaling_audit":
            applies = {
                "minmax": (table["holdout_outside"] > 0).any() or study.model.configured.scale == "minmax"
            }
        case "holdout":
            scores = table.set_index("metric")["value"]
            applies = {
                "weak": scores["pr_auc"] < WEAK_LIFT * scores["base_rate"],
                "accuracy": scores["base_rate"] < RARE,
            }
        case "parallel_timing":
            applies = {"workers": len(table) > 1}
        case _:
            applies = {name: name in context.words.phrases["caution"]}
    return [key for key in applies if applies[key]]
