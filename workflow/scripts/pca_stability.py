from knowable.artifacts import read_rows, write_table
from knowable.audits.pca import pca_stability
from knowable.audits.splits import audited
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    values, winsor = rows[job.settings.features.numeric], job.settings.transforms.winsor
    table = pca_stability(values, partition.final, partition.folds, winsor, weights_of(rows))
    write_table(table, job.output.table)
