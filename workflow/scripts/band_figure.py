from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.scores import bands
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    save(bands(read_table(job.input.bands), Wording(job.settings.language)), job.output.figure)
