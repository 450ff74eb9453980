from knowable.report.cells import typed_table
from knowable.report.workbook import write_workbook
from knowable.runs.job import Job


def main(job: Job) -> None:
    write_workbook({path.stem: typed_table(path) for path in job.input.tables}, job.output.workbook)
