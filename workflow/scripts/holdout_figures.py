from knowable.artifacts import read_frame, read_table
from knowable.figures.canvas import save
from knowable.figures.scores import ks_curve, pr_curve, roc
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    words = Wording(job.settings.language)
    holdout, scores = (
        read_frame(job.input.predictions),
        read_table(job.input.scores).set_index("metric")["value"],
    )
    save(roc(holdout, scores, words), job.output.roc)
    save(pr_curve(holdout, scores, words), job.output.pr)
    save(ks_curve(holdout, scores, words), job.output.ks)
