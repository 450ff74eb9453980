"""The sections of a factor study, drafted for a file of daily bars."""

import json

from knowable.formulas.tree import column


def factor_sections(bars: dict[str, str], others: list[str]) -> dict[str, list[str]]:
    """`bars` gives the columns by their roles, and `others` are the remaining numbers that may be factors."""
    named = {role: column(name).text for role, name in bars.items()}
    close, taken = named["close"], {name.casefold() for name in (*bars.values(), *others)}
    if "preclose" in named:
        adjustment, note = f"adjustment({close}, {named['preclose']})", "allows for splits and dividends"
    elif "factor" in named or "adjusted" in named:
        adjustment = named.get("factor") or f"{named['adjusted']} / {close}"
        note = "CONFIRM: it must hold no later split, if a factor uses the price's level"
    else:
        adjustment, note = "1", "CONFIRM: with no previous close, the prices must be adjusted already"
    formulas = {
        "_close": f"{close} * _adj",
        "_return": "change(_close, 1)",
        "reversal": "-change(_close, 20)",
        "momentum": "lag(_close, 20) / lag(_close, 120) - 1",
        "volatility": "ts_std(_return, 20)",
    }
    if "volume" in named:
        formulas["price_volume"] = f"-ts_corr(_close, {named['volume']} / _adj, 10)"
    if "amount" in named:
        formulas["illiquidity"] = f"ts_mean(abs(_return) / {named['amount']}, 20)"
    flags = {"trades": "== 1", "suspended": "== 0"}
    trades = [f"{named[role]} {test}" for role, test in flags.items() if role in named]
    trades = trades or [f"{named[role]} > 0" for role in named if role == "volume"]
    where = [
        *trades,
        *(f"{named[role]} == 0" for role in named if role == "st"),
        f"ts_count({close}, 60) >= 50",
    ]
    blocked = [f"can_{side}: {_typed(' and '.join(trades))}" for side in ("enter", "exit") if trades]
    return {
        "universe": [f"where: {_typed(' and '.join(where))}  # CONFIRM: which rows may be traded"],
        "features": [
            "formulas:",
            f"  _adj: {_typed(adjustment)}  # {note}",
            *(f"  {name}: {_typed(text)}" for name, text in formulas.items() if name not in taken),
            *(
                [
                    f"numeric: {json.dumps(others, ensure_ascii=False)}  # CONFIRM: each was known by its "
                    "date's close"
                ]
                if others
                else []
            ),
        ],
        "label": [
            "kind: return",
            f"price: {_typed(named.get('open', close) + ' * _adj')}  # traded on the date after the decision",
            "horizon: 5  # CONFIRM: dates from entry to exit",
            "horizons: [1, 5, 10, 20]",
            "exit_wait: 5",
            *blocked,
            "cost: 0.001  # CONFIRM: one way",
        ],
    }


def _typed(formula: str) -> str:
    return json.dumps(formula, ensure_ascii=False) if "`" in formula else formula
