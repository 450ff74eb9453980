from knowable.artifacts import read_table
from knowable.figures.bins import woe_curves
from knowable.figures.canvas import save
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    save(
        woe_curves(read_table(job.input.bins, ["feature"]), Wording(job.settings.language)), job.output.figure
    )
