from knowable.artifacts import read_json, read_table
from knowable.figures.canvas import save
from knowable.figures.cards import features_by_period, score_by_period
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    words, auc = Wording(job.settings.language), read_json(job.input.finding)["holdout_auc"]
    score, features = (
        read_table(path, ["period", "feature"]) for path in (job.input.score, job.input.features)
    )
    thin = score.loc[score["status"] == "too_few", "period"].tolist()
    save(score_by_period(score, auc, words), job.output.score)
    save(features_by_period(features, thin, words), job.output.features)
