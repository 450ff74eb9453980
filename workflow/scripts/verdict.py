from knowable.artifacts import read_frame, read_table, write_table
from knowable.modelling.verdict import horizon_months, verdict_over_dates, verdict_over_rows
from knowable.runs.job import Job


def main(job: Job) -> None:
    assert job.settings.label
    if job.input.scores.suffix == ".csv":
        horizon = job.settings.label.horizon_months or horizon_months(read_frame(job.input.rows))
        table = verdict_over_dates(read_table(job.input.scores), horizon)
    else:
        table = verdict_over_rows(read_frame(job.input.scores))
    write_table(table, job.output.table)
