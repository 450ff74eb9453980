from knowable.artifacts import read_frame, write_table
from knowable.labels.performance import OUTCOME, Performance
from knowable.runs.job import Job


def main(job: Job) -> None:
    label = job.settings.label
    assert isinstance(label, Performance)
    write_table(label.audit(read_frame(job.input.panel, [OUTCOME])), job.output.table)
