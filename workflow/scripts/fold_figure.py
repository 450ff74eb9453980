from knowable.artifacts import read_frame
from knowable.figures.canvas import save
from knowable.figures.splits import fold_timeline
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    save(fold_timeline(read_frame(job.input.folds), Wording(job.settings.language)), job.output.figure)
