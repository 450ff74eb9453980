from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.screening import correlation_map, iv_ranking
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    words = Wording(job.settings.language)
    screening = read_table(job.input.screening, ["feature"])
    correlation = read_table(job.input.correlation, ["feature", "other"])
    save(iv_ranking(screening, job.settings.screening.min_iv, words), job.output.ranking)
    save(correlation_map(correlation, screening["feature"].tolist(), words), job.output.correlation)
