"""What a run tells the logger plugin, and its last lines."""

from collections import Counter
from pathlib import Path

from snakemake.logging import logger

from knowable.runs.storage import REPORT, Record
from knowable.wording.words import Wording


def say(text: str) -> None:
    """Through the logger, so that it keeps its place among Snakemake's own lines."""
    logger.warning(text, extra={"is_said": True})


def note(stage: str, text: str) -> None:
    logger.info(f"{stage}: {text}", extra={"noted": {stage: text}})


def mute() -> None:
    """What Snakemake says from here on, the run's last lines say better."""
    logger.info("", extra={"mutes": True})


def summary(manifest: Record, folder: Path) -> str:
    stages, headline, words = manifest["stages"], manifest["headline"], Wording("en")
    warnings = dict.fromkeys(warning["en"] for stage in stages.values() for warning in stage["warnings"])
    lines = [*(f"Warning: {warning}" for warning in warnings), ""]
    if headline.get("leaks"):
        lines.append(f"{words('leaks_lead')}: {words.names(headline['leaks'])}.")
    if "verdict" in headline:
        lines.append(words.verdict(headline["verdict"]))
    if "monitor" in headline:
        lines += words.monitoring(headline["monitor"])
    for metric, phrase in {"roc_auc": "holdout_scores", "spread": "holdout_ic"}.items():
        if metric in headline:
            lines.append(f"{words(phrase, **headline)} {words('looks', **headline)}")
    counts = Counter(stage["status"] for stage in stages.values())
    lines.append(
        "Stages: "
        + ", ".join(f"{counts[status]} {status}" for status in ("computed", "restored", "current"))
        + "."
    )
    if manifest["stale"]:
        lines.append(
            f"{len(manifest['stale'])} other result(s) are out of date; the default target renews them."
        )
    has_report = any(REPORT.as_posix() in stage["outputs"] for stage in stages.values())
    report = (folder / REPORT).absolute()
    lines.append(f"Report: {report}" if has_report else f"Results: {report.parent}")
    return "\n".join(lines)
