"""Alpha158 against Qlib, Polars and KunQuant, and how the engine's time grows, as Markdown tables.

make .venv-formulas
python benchmarks/formulas.py [--peers .venv-formulas/bin/python] [--only peers cores growth start]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from formulas_sides import market, timed

from knowable.formulas.computing import compute

HERE = Path(__file__).parent
DATES = 2_500
# A peer, the side of ours that makes the same factors, the most companies to time it on, and our target.
PEERS = [
    ("qlib", "knowable", 40, 30),
    ("polars", "knowable_as_polars", 200, 4),
    ("kunquant", "knowable", 1000, 1.5),
]
WINDOWED = ["sum", "mean", "std", "skew", "kurt", "corr", "slope", "max", "argmax", "wma", "rank", "median"]


def side(name, work, companies, repeats=3, python=sys.executable, dates=DATES, **variables):
    """Each call's CPU seconds, on one thread."""
    command = [python, HERE / "formulas_sides.py", name, work, companies, dates, repeats]
    environment = os.environ | {"PYTHONPATH": str(HERE.parent / "src")} | variables
    done = subprocess.run(list(map(str, command)), env=environment, check=True, stdout=subprocess.PIPE)
    return [times["cpu"] for times in json.loads(done.stdout.splitlines()[-1])]


def best(frame, formulas, clock="cpu", threads=1, repeats=3):
    def run():
        compute(frame, formulas, "code", "date", threads=threads)

    return min(timed(run)[0][clock] for _ in range(repeats))


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))


def row(*cells):
    print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def agreement(work, ours, theirs):
    """The share of one company's values, where both have one, that are within 1e-4 of each other."""
    a, b = (pd.read_parquet(work / f"{name}.parquet") for name in (ours, theirs))
    a, b = a.to_numpy(), b[a.columns].to_numpy()
    both = np.isfinite(a) & np.isfinite(b)
    return f"{np.isclose(a[both], b[both], 1e-4, 1e-4).mean():.1%}"


def peers(options, work):
    def per_million(name, companies, **how):
        return min(side(name, work, companies, **how)) / (companies * DATES / 1e6)

    table("Side", "Companies", "CPU seconds per million rows", "Ours", "Ratio", "Target", "Values that agree")
    ours = {name: per_million(name, options.companies) for name in ("knowable", "knowable_as_polars")}
    for peer, same, most, target in PEERS if options.peers else []:
        companies = min(most, options.companies)
        theirs = per_million(peer, companies, python=options.peers, repeats=2)
        row(peer, companies, theirs, ours[same], theirs / ours[same], target, agreement(work, same, peer))
    for name in ("knowable", "knowable_by_date", "knowable_shuffled"):
        row(name, options.companies, "", ours.get(name) or per_million(name, options.companies), "", "", "")


def cores(options, work):
    """In turns, so that a busy moment falls on both."""
    frame = market(options.companies, DATES)
    turns = [[best(frame, "alpha158", "wall", threads, 1) for threads in (1, 2)] for _ in range(5)]
    one, two = np.min(turns, axis=0)
    # What the calling thread does itself is serial. A busy machine disturbs that share far less.
    own, whole = time.thread_time(), time.process_time()
    compute(frame, "alpha158", "code", "date", threads=2)
    serial = (time.thread_time() - own) / (time.process_time() - whole)
    table("Wall seconds on one core", "On two", "Ratio", "Target", "Serial share", "Which allows")
    row(one, two, one / two, "≥ 1.7", f"{serial:.1%}", 2 / (1 + serial))


def growth(options, work):
    frame = market(options.companies, DATES)
    part = frame[: len(frame) // 10]
    small, large = best(part, "alpha158"), best(frame, "alpha158", repeats=2)
    table("CPU seconds for a tenth of the rows", "For all", "Ratio")
    row(small, large, large / small)

    # Twenty inputs, so that reading the keys hides little of the windows' cost.
    def windows(name, n):
        other, rows = "volume, " if name == "corr" else "", len(frame) // 5
        formulas = {f"f{i}": f"ts_{name}(close + {i}, {other}{n})" for i in range(20)}
        return best(frame[:rows], formulas) * 1e9 / 20 / rows

    table("Operator", "CPU nanoseconds per value, window 20", "Window 250", "Ratio")
    for name in WINDOWED:
        short, long = windows(name, 20), windows(name, 250)
        row(f"ts_{name}", short, long, long / short)


def start(options, work):
    table("First call on one company", "CPU seconds")
    with tempfile.TemporaryDirectory() as cache:
        for state in ("Compiling", "In a later process"):
            row(state, side("knowable", work, 1, 1, NUMBA_CACHE_DIR=cache)[0])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, cores, growth, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="the Python of an environment with requirements-formulas.txt")
    parser.add_argument("--companies", type=int, default=1_000, help="a multiple of 8, for KunQuant")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            parts[name](options, Path(folder))
