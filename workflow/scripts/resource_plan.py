from knowable.artifacts import read_json, write_table
from knowable.modelling.resources import plan
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    planned = plan(read_json(job.input.peak), study.resources, job.params.cores)
    write_table(planned.table(len(study.model.candidates), study.split.folds), job.output.table)
