from knowable.report.workbook import write_workbook
from knowable.runs.job import Job


def main(job: Job) -> None:
    write_workbook(job.input.tables, job.output.workbook)
