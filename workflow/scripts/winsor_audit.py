from knowable.artifacts import read_rows, write_table
from knowable.audits.scaling import winsor_audit
from knowable.audits.splits import audited
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    values, winsor = rows[job.settings.features.numeric], job.settings.transforms.winsor
    weights = weights_of(rows, partition.train), weights_of(rows, partition.holdout)
    table = winsor_audit(values.iloc[partition.train], values.iloc[partition.holdout], winsor, *weights)
    write_table(table, job.output.table)
