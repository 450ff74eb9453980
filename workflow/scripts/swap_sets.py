from knowable.artifacts import read_frame, write_table
from knowable.cards.deciding import comparable, swap_sets
from knowable.runs.job import Job


def main(job: Job) -> None:
    assert job.settings.scorecard.benchmark
    rows = comparable(read_frame(job.input.scores), job.settings.scorecard.benchmark.column)
    write_table(swap_sets(rows), job.output.table)
