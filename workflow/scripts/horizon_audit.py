from knowable.artifacts import read_frame, write_table
from knowable.panel.top_quantile import horizon_audit, pairs
from knowable.runs.job import Job


def main(job: Job) -> None:
    assert job.settings.label
    paired = pairs(read_frame(job.input.panel), job.settings.panel, job.settings.label)
    write_table(horizon_audit(paired), job.output.table)
