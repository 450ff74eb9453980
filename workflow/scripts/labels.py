from knowable.artifacts import read_frame, write_frame
from knowable.panel.labelled import labelled_rows, refuse_empty_features
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    assert study.label
    rows = labelled_rows(read_frame(job.input.panel), study.panel, study.features, study.label)
    refuse_empty_features(rows, f"labelled rows of {study.panel.path}")
    write_frame(rows, job.output.rows)
