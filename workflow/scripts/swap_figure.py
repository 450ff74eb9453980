from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.cards import swaps
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    save(swaps(read_table(job.input.swaps), Wording(job.settings.language)), job.output.figure)
