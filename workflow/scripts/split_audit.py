from knowable.artifacts import read_rows, write_table
from knowable.audits.splits import split_audit
from knowable.runs.job import Job


def main(job: Job) -> None:
    write_table(split_audit(*read_rows(job.input), job.settings.split.embargo_days), job.output.table)
