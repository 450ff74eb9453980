from knowable.artifacts import read_json, read_rows, write_table
from knowable.audits.refits import parallel_timing
from knowable.modelling.resources import plan
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    workers = plan(read_json(job.input.fit_peak), study.resources, job.threads).workers
    table = parallel_timing(*read_rows(job.input), study.model.configured, study.preparation, workers)
    write_table(table, job.output.table)
