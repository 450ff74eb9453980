from knowable.artifacts import read_rows, write_table
from knowable.audits.groups import groupkfold_audit
from knowable.audits.splits import audited
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    write_table(groupkfold_audit(rows, partition, job.settings.split.group_folds), job.output.table)
