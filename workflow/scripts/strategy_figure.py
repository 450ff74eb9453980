from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.cards import strategy_curve
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    save(strategy_curve(read_table(job.input.cutoffs), Wording(job.settings.language)), job.output.figure)
