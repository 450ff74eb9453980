from knowable.artifacts import read_frame, write_frame
from knowable.panel.labelled import labelled_rows
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    assert study.label
    rows = labelled_rows(read_frame(job.input.panel), study.panel, study.features, study.label)
    write_frame(rows, job.output.rows)
