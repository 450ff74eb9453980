"""Turns Snakemake's rules into stages, and tells it which of them are stale."""

import gc
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from snakemake.io import ancient

from knowable.errors import StudyError
from knowable.orchestration.console import DISK_FULL, NO_SPACE, Console, say, summary
from knowable.orchestration.sizing import threads_for
from knowable.orchestration.slurm import choose_status_command
from knowable.reading.locate import source_files
from knowable.report.notes import annotate
from knowable.runs.job import Crash
from knowable.runs.runner import SCRATCH, Runner
from knowable.runs.session import ORDERS, Session
from knowable.runs.stage import Files, Stage
from knowable.runs.storage import Record, read_record, write_record
from knowable.settings.data import Source
from knowable.settings.loading import CONFIG, load_study

INTERRUPTED = 130


@contextmanager
def refusing() -> Iterator[None]:
    """Ends the process with a message, where Snakemake would show a traceback."""
    try:
        yield
    except (StudyError, OSError) as error:
        failure = _failure(error)
        say(f"Error: {failure['message']}")
        sys.exit(failure["status"])


class Conductor:
    def __init__(self, workflow: Any) -> None:
        gc.freeze()  # the modules loaded so far stay to the end, so collections need not walk them
        self.workflow = workflow
        self.scripts = Path(str(workflow.basedir), "workflow", "scripts")
        if workflow.is_main_process:
            signal.signal(signal.SIGINT, lambda *_: sys.exit(INTERRUPTED))
        given = workflow.config_settings
        overlays = [Path(file) for file in given.configfiles]
        own = [] if overlays and (given.replace_workflow_config or not CONFIG.exists()) else [CONFIG]
        with refusing():
            self.study = load_study([*own, *overlays], given.config)
            self.data_mb = sum(
                Path(file).stat().st_size / 1e6
                for source in (self.study.panel, *self.study.joins)
                if not self.is_simulated(source)
                for file in source_files(source.path, Path())
            )
            # A dry run that names no cores is taken to mean those of the last run.
            is_asking = workflow.output_settings.dryrun and not any(
                word.startswith(("-c", "--cores", "-j", "--jobs")) for word in sys.argv
            )
            self.orders = (read_record(ORDERS) or {}) if is_asking or not workflow.is_main_process else {}
            self.cores = self.orders.get("cores") or threads_for(workflow.resource_settings, self.data_mb)
            self.runner = Runner(self.study, self.cores)
        self.tables: Record = {}
        self.stages: dict[str, Stage] = {}
        self.failures: list[Record] = []
        self.closing_lines: list[str] = []
        self.console = Console(self._is_brief, self._idle)

    def is_simulated(self, source: Source) -> bool:
        return bool(self.study.simulate) and source.is_simulated

    def files(self, *sources: Source) -> list[str]:
        """A user's files count by their bytes alone, so Snakemake is told to ignore their times."""
        files: list[str] = []
        for source in sources:
            found = (
                [source.path]
                if self.is_simulated(source)
                else [file.as_posix() for file in source_files(source.path, Path())]
            )
            if braced := [file for file in found if "{" in file]:
                with refusing():
                    raise StudyError(f"Snakemake takes the braces in {braced[0]} for a wildcard. Rename it.")
            files += found if self.is_simulated(source) else map(ancient, found)
        return files

    def feature_code(self) -> list[str]:
        with refusing():
            files = []
            for step in self.study.features.derived:
                if step.function and not Path(step.file).is_file():
                    raise StudyError(
                        f"The feature {step.name!r} needs {step.file}, which is not in {Path.cwd()}."
                    )
                files += self.runner.code.user_files(Path(step.file)) if step.function else []
        return [ancient(file.as_posix()) for file in dict.fromkeys(files)]

    def uses(self, *keys: str) -> Callable[..., Record]:
        """A rule's params: the settings that its script may read, and that its results depend on."""

        # Taking `input` makes this a derived param, which Snakemake does not import pandas to record.
        def settings(wildcards: Any = None, input: Any = None) -> Record:
            return {
                key: self.cores if key == "cores" else to_jsonable_python(attrgetter(key)(self.study))
                for key in sorted(keys)
            }

        return settings

    def outputs(self, *names: str) -> list[str]:
        """Those of the rules so far: all, or the files of the given names."""
        paths = [str(path) for rule in self.workflow.rules for path in rule.output]
        return [path for path in paths if not names or Path(path).name in names]

    def adopt_rules(self) -> None:
        """Every rule with a script of its name is a stage."""
        for rule in self.workflow.rules:
            if (script := self.scripts / f"{rule.name}.py").exists():
                settings = rule.params.settings() if rule.params else {}
                self.stages[rule.name] = Stage(
                    rule.name, script, _files(rule.input), _files(rule.output), settings, _path(rule.log[0])
                )
                if self.workflow.is_main_process:
                    rule.set_input(self._flag_stale)

    @cached_property
    def session(self) -> Session:
        with refusing():
            session = Session(self.runner, list(self.stages.values()), self.tables)
        for name in session.stale:
            self.workflow.dag.forcefiles.update(path.as_posix() for path in self.stages[name].outputs)
        return session

    def _flag_stale(self, wildcards: Any) -> list[str]:
        """An input function, as those run after the DAG exists and before it decides what to run."""
        _ = self.session
        return []

    def begin(self) -> None:
        dag, asked = self.workflow.dag, self.workflow.dag_settings
        named = {Path(target) for target in asked.forcerun}
        forced = [
            job.rule.name
            for job in dag.jobs
            if job.rule in dag.forcerules
            or named.intersection(map(Path, job.output))
            or (asked.forcetargets and job in dag.targetjobs)
        ]
        with refusing():
            self.session.begin(self.cores, forced)
            choose_status_command(self.workflow.executor_settings)
        self.console.has_begun = True
        self.orders = {"run": self.session.id, "forced": forced}
        signal.signal(signal.SIGINT, self._interrupt)

    def run(self, rule: str, threads: int) -> None:
        started = time.perf_counter()
        with self.explaining(rule):
            try:
                forced = rule in self.orders.get("forced", ())
                receipt = self.runner.run(self.stages[rule], threads, self.orders.get("run", ""), forced)
            finally:
                if not self.workflow.is_main_process:
                    self.runner.workers.stop()
        self.console.notes[rule] = (
            f"{time.perf_counter() - started:5.1f} s" if receipt["computed"] else " cached"
        )

    @contextmanager
    def explaining(self, rule: str) -> Iterator[None]:
        """Keeps a job's failure for the run's last lines, wherever the job ran."""
        try:
            yield
        except (StudyError, Crash, OSError, MemoryError) as error:
            self.failures.append(_failure(error) | {"stage": rule})
            self.console.is_muted = True
            if not self.workflow.is_main_process:
                say(f"Error: {self.failures[-1]['message']}")
                write_record(SCRATCH / f"{rule}.failure", self.failures[-1])
            raise

    def end(self, succeeded: bool = True) -> None:
        self.console.is_muted = True
        _cancel_timers()
        if succeeded:
            with refusing():
                say(
                    "\n".join(
                        [summary(self.session.end(not self.workflow.touch, annotate)), *self.closing_lines]
                    )
                )
            return
        failures = [*self.failures, *filter(None, map(read_record, SCRATCH.glob("*.failure")))]
        if failures and failures[0]["stage"] is None:
            failures = failures[:1]
        for message, stage in {failure["message"]: failure["stage"] for failure in failures}.items():
            say(f"\nError in {stage}: {message}" if stage else f"\n{message}")
        with refusing():
            self.session.end(False, annotate)
        sys.exit(max((failure["status"] for failure in failures), default=1))

    def _idle(self) -> None:
        if self.workflow.is_main_process and not self.workflow.dryrun:
            self.begin()
            self.end()

    def _interrupt(self, *_: Any) -> None:
        message = "Interrupted. Finished stages are kept; run again to go on."
        self.failures.insert(0, {"stage": None, "message": message, "status": INTERRUPTED})
        self.console.is_muted = True
        self.runner.workers.kill()
        raise KeyboardInterrupt

    def _is_brief(self) -> bool:
        is_running = self.workflow.executor_plugin is not None and not self.workflow.dryrun
        return is_running and self.workflow.is_main_process and not self.workflow.output_settings.verbose


def _cancel_timers() -> None:
    """Snakemake's rate limiter leaves some running, and the process would wait a second for them."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()


def _files(named: Any) -> Files:
    return {
        name: _path(files) if isinstance(files, str) else list(map(_path, files))
        for name, files in named.items()
    }


def _path(file: str) -> Path:
    # From Python 3.12 a Path keeps the string it was given, and Snakemake's strings hold the whole workflow.
    return Path(str(file))


def _failure(error: BaseException) -> Record:
    message = str(error)
    if isinstance(error, MemoryError):
        message = "Out of memory. Try fewer --cores, or a machine with more."
    elif NO_SPACE in message:  # some libraries wrap the OSError in one of their own
        return {"message": DISK_FULL, "status": 2}
    return {"message": message, "status": getattr(error, "exit_status", 2)}
