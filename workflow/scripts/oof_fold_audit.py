from knowable.artifacts import read_rows, write_table
from knowable.audits.splits import audited, fold_audit
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    table = fold_audit(rows, partition, job.settings.split.embargo_days)
    write_table(table.drop(columns=["illegal_features", "validation_dates"]), job.output.table)
