from pathlib import Path

from helpers import distance


def gap(panel):
    return distance(panel["bureau_score"], float(Path("target.txt").read_text()))
