from dataclasses import asdict

from knowable.artifacts import (
    read_frame,
    read_json,
    write_json,
    write_table,
)
from knowable.factors.models import Fitter
from knowable.leaks.factors import model_comparison
from knowable.leaks.findings import findings, leak_audit
from knowable.runs.job import Job


def main(job: Job) -> None:
    fitter = Fitter.of(job.input, job.params.groups, job.settings)
    comparisons = [found for path in job.input.compared for found in read_json(path)]
    entities, bounds = read_frame(job.input.rows, ["entity"])["entity"], fitter.store.bounds
    for decision, path in zip(job.settings.split.decisions, job.input.known, strict=True):
        fold = fitter.timeline.partition.decisions[decision]
        today = entities[bounds[fold.validation[0]] : bounds[fold.validation[0] + 1]]
        comparisons.append(
            asdict(model_comparison(fitter, fold, read_frame(path), today, job.settings.model.configured))
        )
    write_table(leak_audit(comparisons), job.output.table)
    write_json(findings(comparisons), job.output.findings)
