from knowable.artifacts import read_frame, write_table
from knowable.cards.deciding import by_part, cutoffs
from knowable.runs.job import Job


def main(job: Job) -> None:
    write_table(cutoffs(by_part(read_frame(job.input.scores))), job.output.table)
