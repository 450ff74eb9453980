"""Snakemake's logger on the terminal: a line a stage. Its log file, --verbose and a dry run keep all."""

import sys
from collections import Counter
from logging import LogRecord

from snakemake.logging import ColorizingTextHandler
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

CHATTER = (LogEvent.WORKFLOW_STARTED, LogEvent.JOB_STARTED, LogEvent.RESOURCES_INFO, LogEvent.RUN_INFO)


class LogHandler(LogHandlerBase):
    """The conductor's own records carry `is_said`, `noted` or `mutes`."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        given = self.common_settings
        self.terminal = ColorizingTextHandler(given.nocolor, sys.stdout if given.stdout else sys.stderr)
        self.is_brief, self.is_muted = not (given.dryrun or given.verbose), False
        self.stages: dict[int, str] = {}  # by job
        self.notes: dict[str, str] = {}
        self.finished = ""
        self.jobs: dict[str, int] = {}  # by rule, as are the next two
        self.done: Counter[str] = Counter()
        self.started: dict[str, float] = {}

    def filter(self, record: LogRecord) -> bool:
        return hasattr(record, "is_said") or bool(super().filter(record))

    def emit(self, record: LogRecord) -> None:
        fields = vars(record)
        event = fields.get("event")
        self.jobs |= fields["stats"] if event == LogEvent.RUN_INFO and "stats" in fields else {}
        self.is_muted |= self.is_brief and "mutes" in fields
        if "is_said" in fields:
            print(record.getMessage(), file=sys.stderr, flush=True)
        elif self.is_brief and "noted" in fields:
            self.notes |= fields["noted"]
        elif self.is_brief and event == LogEvent.JOB_INFO:
            self.stages[fields["jobid"]] = ".".join([fields["rule_name"], *fields["wildcards"].values()])
            self.started.setdefault(fields["rule_name"], record.created)
        elif self.is_brief and event == LogEvent.JOB_FINISHED:
            self.finished = self.stages.get(fields["job_id"], "")
        elif self.is_brief and event == LogEvent.PROGRESS:
            note = self.notes.get(self.finished, "")
            line = f"{self.finished:<26}{note:<9}{self._among_its_kind(record)}".rstrip()
            print(f"[{fields['done']:>2}/{fields['total']}] {line}", file=sys.stderr, flush=True)
        elif not (self.is_muted or (self.is_brief and (event in CHATTER or "Select jobs" in record.msg))):
            self.terminal.setFormatter(self.formatter)
            self.terminal.emit(record)

    def _among_its_kind(self, record: LogRecord) -> str:
        """For a rule with several jobs, such as the groups of factors."""
        rule = self.finished.partition(".")[0]
        self.done[rule] += 1
        done, total = self.done[rule], self.jobs.get(rule, 1)
        if total < 2 or rule not in self.started:
            return ""
        left = (record.created - self.started[rule]) * (total - done) / done
        about = f", about {left:.0f} s left" if left < 120 else f", about {left / 60:.0f} min left"
        return f"{done} of {total}{about if left >= 1 else ''}"
