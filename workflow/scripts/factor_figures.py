from knowable.artifacts import read_table
from knowable.figures.canvas import save
from knowable.figures.components import scree
from knowable.figures.screening import correlation_map
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    words = Wording(job.settings.language)
    ranked = read_table(job.input.summary, ["feature"])["feature"].tolist()
    pairs = read_table(job.input.correlation, ["feature", "other"])
    save(correlation_map(pairs, ranked, words, "r", "rank_correlation"), job.output.correlation)
    save(
        scree(read_table(job.input.variance).head(50), job.settings.transforms.pca_variance, words),
        job.output.scree,
    )
