"""What a run prints: a line a stage, and a summary in place of tracebacks."""

import errno
import logging
import os
import sys
from collections import Counter
from collections.abc import Callable
from threading import current_thread, main_thread

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from knowable.runs.storage import REPORT, Record
from knowable.wording.words import Wording

NO_SPACE = os.strerror(errno.ENOSPC)
DISK_FULL = "The disk is full. Free some space, as `knowable prune --keep 1` does, and run again."
CHATTER = (
    LogEvent.JOB_STARTED,
    LogEvent.JOB_INFO,
    LogEvent.JOB_FINISHED,
    LogEvent.RESOURCES_INFO,
    LogEvent.RUN_INFO,
)


class Console(logging.Filter):
    """Filters the terminal only: the file under .snakemake/log, --verbose and a dry run keep everything."""

    def __init__(self, is_brief: Callable[[], bool], when_idle: Callable[[], None]) -> None:
        super().__init__()
        self.is_brief, self.when_idle = is_brief, when_idle
        self.has_begun = self.is_muted = False
        self.finished = ""
        self.notes: dict[str, str] = {}
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(self)
        logging.raiseExceptions = False  # or a full disk would print a traceback for each line logged
        logger.addFilter(self._notice_an_early_end)

    def _notice_an_early_end(self, record: logging.LogRecord) -> bool:
        """Snakemake calls no hook when it has nothing to do, refuses a call, or cannot write."""
        is_error = getattr(record, "event", None) == LogEvent.ERROR and self.is_brief()
        if is_error and current_thread() is main_thread() and NO_SPACE in record.getMessage():
            say(f"Error: {DISK_FULL}")
            sys.exit(2)
        is_idle, is_refusal = record.msg == NOTHING_TO_BE_DONE_MSG, is_error and not self.has_begun
        if not (is_idle or is_refusal):
            return True
        logger.removeFilter(self._notice_an_early_end)
        logger.handle(record)
        if is_refusal:
            sys.exit(2)
        self.when_idle()
        return False

    def filter(self, record: logging.LogRecord) -> bool:
        if not self.is_brief():
            return True
        event, fields = getattr(record, "event", None), vars(record)
        if event == LogEvent.JOB_FINISHED:
            self.finished = record.getMessage().rpartition("Rule: ")[2].rstrip(")")
        if event == LogEvent.PROGRESS:
            note = self.notes.get(self.finished, "")
            say(f"[{fields['done']:>2}/{fields['total']}] {self.finished:<22}{note}".rstrip())
        is_chatter = event in (*CHATTER, LogEvent.PROGRESS) or str(record.msg).startswith("Select jobs")
        return not (self.is_muted or is_chatter)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def summary(manifest: Record) -> str:
    stages, headline, words = manifest["stages"], manifest["headline"], Wording("en")
    warnings = dict.fromkeys(warning["en"] for stage in stages.values() for warning in stage["warnings"])
    lines = [*(f"Warning: {warning}" for warning in warnings), ""]
    if headline.get("leaks"):
        lines.append(f"{words('leaks_lead')}: {words.names(headline['leaks'])}.")
    if "verdict" in headline:
        lines.append(words.verdict(headline["verdict"]))
    if "roc_auc" in headline:
        lines.append(f"{words('holdout_scores', **headline)} {words('looks', **headline)}")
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
    lines.append(f"Report: {REPORT.absolute()}" if has_report else f"Results: {REPORT.parent.absolute()}")
    return "\n".join(lines)
