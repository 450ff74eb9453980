from knowable.artifacts import read_rows, write_table
from knowable.audits.splits import audited, class_weights
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    write_table(class_weights(rows["label"].iloc[partition.train]), job.output.table)
