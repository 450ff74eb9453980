import pandas as pd

from knowable.artifacts import read_frame, write_json, write_table
from knowable.cards.deciding import against_benchmark
from knowable.modelling.holdout import cheapest_threshold, holdout_scores
from knowable.modelling.looks import look
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    validation, holdout = read_frame(job.input.validation), read_frame(job.input.predictions)
    threshold = cheapest_threshold(
        validation["label"], validation["probability"], job.settings.model.costs, weights_of(validation)
    )
    table = holdout_scores(holdout, threshold)
    if benchmark := job.settings.scorecard.benchmark:
        compared = against_benchmark(read_frame(job.input.scores), benchmark.column)
        table = pd.concat([table, compared])
    write_table(table, job.output.table)
    assert job.settings.label
    write_json(look(holdout, job.settings.label.identity), job.output.look)
