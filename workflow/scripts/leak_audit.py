from knowable.artifacts import read_frame, read_json, read_rows, write_json, write_table
from knowable.leaks.findings import findings, leak_audit
from knowable.leaks.refit import model_comparisons
from knowable.modelling.resources import plan
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    workers = plan(read_json(job.input.fit_peak), study.resources, job.threads).workers
    comparisons = read_json(job.input.features) + model_comparisons(
        *read_rows(job.input),
        read_frame(job.input.replayed),
        study.model.configured,
        study.preparation,
        workers,
    )
    write_table(leak_audit(comparisons), job.output.table)
    write_json(findings(comparisons), job.output.findings)
