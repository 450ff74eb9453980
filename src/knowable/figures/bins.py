"""Bins, with their counts and WOE curves."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from knowable.figures.canvas import BLUE, GREY, ORANGE, PALE, shortened
from knowable.wording.bins import rounded_bins
from knowable.wording.words import Wording

MOST_BINS = 25
FEW_ROWS = 10  # a later part's WOE on fewer is noise, and would set the axis
MOST_CURVES = 24


def feature_bins(parts: pd.DataFrame, words: Wording) -> Figure:
    """One feature's WOE in each part, beside its training counts. Bins run down, so that their names fit."""
    train = parts[parts["part"] == "train"]
    train = train.loc[train["rows"].nlargest(MOST_BINS).index.sort_values()]
    height = 1.5 + 0.23 * max(len(train), 4)
    # Fixed margins: a study may have hundreds of these, and an automatic layout would double their cost.
    figure = Figure(figsize=(8, height))
    margins = {"left": 0.3, "right": 0.97, "bottom": 0.8 / height, "top": 1 - 0.35 / height, "wspace": 0.08}
    counts, curves = figure.subplots(1, 2, width_ratios=[2, 3], gridspec_kw=margins)
    figure.text(0.01, 1 - 0.1 / height, shortened(parts["feature"].iloc[0], 80), size=11, va="top")
    places = range(len(train))
    counts.barh(places, train["rows"], 0.7, color=PALE)
    counts.barh(places, train["positives"], 0.7, color=GREY)
    counts.set_yticks(
        places, [shortened(name, 36) for name in rounded_bins(train["bin"].tolist(), words)], size=8.5
    )
    counts.set(xlabel=words("figure.training_rows"), ylim=(len(train) - 0.5, -0.5))
    counts.xaxis.set(
        major_locator=MaxNLocator(3, integer=True), major_formatter=StrMethodFormatter("{x:,.0f}")
    )
    curves.set(xlabel="WOE", ylim=counts.get_ylim(), yticks=[])
    curves.xaxis.set_major_locator(MaxNLocator(5))
    curves.axvline(0, color=PALE, zorder=0)
    styles = {"train": (BLUE, 2, 4), "holdout": (ORANGE, 1.4, 3), "validation": (GREY, 0.6, 2)}
    lines = {}
    for part, rows in parts.groupby("part", sort=False):
        kind = str(part) if part in styles else "validation"
        woe = rows.set_index("bin")["woe"].reindex(train["bin"])
        woe = woe.where(
            rows.set_index("bin")["rows"].reindex(train["bin"]) >= (0 if kind == "train" else FEW_ROWS)
        )
        lines[words.get("term", kind)] = _curve(curves, woe, *styles[kind])
    figure.legend(lines.values(), lines, loc="lower right", ncols=3, fontsize=8.5, borderpad=0.1)
    return figure


def _curve(axes: Axes, woe: pd.Series, colour: str, width: float, size: float) -> Line2D:
    """Missing values and special codes have no place in the order, so the line stops short of them."""
    ordered = (~(woe.index.isin(["missing", "unseen"]) | woe.index.str.startswith("special"))).tolist()
    axes.plot(woe, range(len(woe)), "o", color=colour, markersize=size, zorder=2 + width)
    return axes.plot(woe.where(ordered), range(len(woe)), color=colour, linewidth=width, zorder=2 + width)[0]


def woe_curves(bins: pd.DataFrame, words: Wording) -> Figure:
    """The other party's strongest features. Their bins are known by their order alone."""
    bins = bins[bins["party"] == "peer"]
    features = bins.groupby("feature")["iv"].sum().nlargest(MOST_CURVES)
    rows = max(math.ceil(len(features) / 4), 1)
    figure = Figure(figsize=(8, 0.7 + 1.5 * rows), layout="constrained")
    figure.suptitle(words("figure.federated_woe"), x=0.01, ha="left", size=11)
    for place, (feature, iv) in enumerate(features.items(), 1):
        axes, own = (
            figure.add_subplot(rows, 4, place, sharey=next(iter(figure.axes), None)),
            bins[bins["feature"] == feature],
        )
        numbers = range(1, len(own) + 1)
        axes.axhline(0, color=PALE)
        axes.plot(numbers, own["woe"], "o", color=BLUE, markersize=3)
        axes.plot(numbers, own["woe"].where(own["ordered"]), color=BLUE)
        axes.set_title(f"{shortened(str(feature), 16)}  IV {iv:.3f}", size=8.5)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.tick_params(labelsize=8)
    return figure
