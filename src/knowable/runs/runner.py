"""Runs one stage: from the cache if its recipe is there, and in a worker if not."""

from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import cast

from knowable.errors import StudyError
from knowable.runs.cache import Cache
from knowable.runs.code import Code
from knowable.runs.digests import FileMemo, sha256, signature, was_written
from knowable.runs.job import Job
from knowable.runs.ledger import LOOK, record_look
from knowable.runs.stage import Stage, changes, in_brief
from knowable.runs.storage import RECEIPTS, STATE, Record, digest_of, read_sealed, write_sealed
from knowable.runs.workers import Workers
from knowable.settings.study import Study

SCRATCH = STATE / "scratch"
RECIPE_PARTS = ("settings", "inputs", "code", "libraries")


class Runner:
    """Each stage leaves a receipt of its own, so jobs on different nodes never write to one file."""

    def __init__(self, study: Study, cores: int) -> None:
        self.study = study
        self.cache = Cache()
        self.code = Code()
        self.digest = FileMemo(STATE / "digests.json", sha256)
        self.workers = Workers(cores)

    def recipe(self, stage: Stage) -> Record:
        code, libraries = self.code.of_script(stage.script)
        inputs: dict[str, str | None] = {}
        for path in stage.inputs:
            if path.suffix == ".py":
                own = self.code.of_user_file(path)
                code, libraries = code | own.code, libraries | own.libraries
            else:
                inputs[path.as_posix()] = self.digest(path) if path.exists() else None
        outputs = [path.as_posix() for path in stage.outputs]
        return {
            "settings": stage.deciding_settings,
            "inputs": inputs,
            "code": code,
            "libraries": libraries,
            "outputs": outputs,
        }

    def staleness(self, stage: Stage, receipt: Record | None) -> str | None:
        """Why the stage's files on disk are not what its recipe would give, or None if they are."""
        if not receipt:
            return "no earlier result"
        recipe = self.recipe(stage)
        if receipt["key"] != digest_of(recipe):
            return changed(receipt["recipe"], recipe)
        for name, digest in receipt["outputs"].items():
            if not Path(name).exists():
                return f"{name} was missing"
            if self.digest(Path(name)) != digest:
                return f"{name} was edited"
        return None

    def run(self, stage: Stage, threads: int, run: str, forced: bool) -> Record:
        hashed = {path: signature(path) for path in stage.inputs}
        recipe = self.recipe(stage)
        hashed |= self.code.signatures
        key = digest_of(recipe)
        entry = None if forced else self.cache.find(key)
        is_computed = entry is None
        if entry is None:
            SCRATCH.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=SCRATCH, ignore_cleanup_errors=True) as scratch:
                written = {path: Path(scratch, path.name) for path in stage.outputs}
                warnings = self.workers.perform(stage.script, self._job(stage, written, threads), stage.log)
                for path, before in hashed.items():
                    if was_written(path, before):
                        raise StudyError(f"{path} changed during the run. Run again.")
                entry = self.cache.store(key, written, warnings)
        if LOOK.as_posix() in entry["outputs"]:
            record_look(self.cache.objects / entry["outputs"][LOOK.as_posix()])
        self.cache.restore(entry)
        receipt = entry | {"key": key, "recipe": recipe, "run": run, "computed": is_computed}
        write_receipt(stage.name, receipt)
        return receipt

    def _job(self, stage: Stage, written: dict[Path, Path], threads: int) -> Job:
        output = {
            name: [written[path] for path in files] if isinstance(files, list) else written[files]
            for name, files in stage.output.items()
        }
        settings = SimpleNamespace()
        for key in stage.settings.keys() - {"cores"}:
            *sections, name = key.split(".")
            holder = settings
            for section in sections:
                holder = vars(holder).setdefault(section, SimpleNamespace())
            setattr(holder, name, attrgetter(key)(self.study))
        return Job(
            SimpleNamespace(**stage.input),
            SimpleNamespace(**output),
            cast(Study, settings),
            threads,
            stage.settings.get("cores", 0),
        )


def changed(old: Record, new: Record) -> str:
    named = {part: [key for key, _, _ in changes(old[part], new[part])] for part in RECIPE_PARTS}
    return f"changed {in_brief(named) or 'outputs'}"


def read_receipt(stage: str) -> Record | None:
    return read_sealed(RECEIPTS / f"{stage}.json")


def write_receipt(stage: str, receipt: Record) -> None:
    write_sealed(RECEIPTS / f"{stage}.json", receipt)
