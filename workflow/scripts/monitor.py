from knowable.artifacts import read_frame, write_json, write_table
from knowable.cards.card import load_card
from knowable.cards.monitoring import Monitored, periods_of
from knowable.runs.job import Job


def main(job: Job) -> None:
    assert job.settings.monitor
    card, rows = load_card(job.input.card.parent), read_frame(job.input.rows)
    periods = periods_of(rows["feature_date"], job.settings.monitor.period)
    monitored = Monitored(card.scorecard, card.record["training"], rows, periods)
    write_table(monitored.score_table(), job.output.score)
    write_table(monitored.feature_table(), job.output.features)
    about = {key: card.record[key] for key in ("name", "run", "holdout_auc")}
    write_json(about | monitored.finding(about["holdout_auc"]), job.output.finding)
