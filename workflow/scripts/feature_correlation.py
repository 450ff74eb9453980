from knowable.artifacts import read_rows, write_table
from knowable.binning.binner import Binner
from knowable.binning.tables import feature_correlation
from knowable.runs.job import Job


def main(job: Job) -> None:
    binner = Binner.from_json(job.input.bins.read_text(encoding="utf-8"))
    write_table(feature_correlation(*read_rows(job.input), binner), job.output.table)
