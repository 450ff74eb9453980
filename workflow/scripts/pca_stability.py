from knowable.artifacts import read_rows, write_table
from knowable.audits.pca import pca_stability
from knowable.audits.splits import audited
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    values, winsor = rows[job.settings.features.numeric], job.settings.transforms.winsor
    write_table(pca_stability(values, partition.final, partition.folds, winsor), job.output.table)
