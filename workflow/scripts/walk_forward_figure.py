from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.scores import auc_by_date
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    scores, verdict = read_table(job.input.scores), read_table(job.input.verdict).iloc[0]
    save(auc_by_date(scores, verdict, Wording(job.settings.language)), job.output.figure)
