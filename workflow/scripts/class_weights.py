from knowable.artifacts import read_rows, write_table
from knowable.audits.splits import audited, class_weights
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    partition = audited(rows, partition, job.settings.transforms.audit_rows)
    train = rows.iloc[partition.train]
    write_table(class_weights(train["label"], weights_of(train)), job.output.table)
