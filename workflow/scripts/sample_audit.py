from knowable.artifacts import read_frame, read_rows, write_table
from knowable.cards.sample import sample_audit
from knowable.runs.job import Job
from knowable.settings.data import IN_UNIVERSE


def main(job: Job) -> None:
    is_inside = read_frame(job.input.panel, [IN_UNIVERSE])[IN_UNIVERSE]
    write_table(sample_audit(is_inside, *read_rows(job.input)), job.output.table)
