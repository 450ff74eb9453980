from knowable.artifacts import read_rows, write_frame, write_table
from knowable.audits.encoding import encoding_comparison, encodings
from knowable.audits.splits import audited
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    encoded = encodings(rows, partition, job.settings.features.categorical, job.settings.transforms.smoothing)
    write_frame(encoded, job.output.encodings)
    write_table(encoding_comparison(encoded), job.output.table)
