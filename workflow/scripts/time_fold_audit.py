from knowable.artifacts import read_rows, write_table
from knowable.audits.splits import fold_audit
from knowable.runs.job import Job


def main(job: Job) -> None:
    write_table(fold_audit(*read_rows(job.input), job.settings.split.embargo_days), job.output.table)
