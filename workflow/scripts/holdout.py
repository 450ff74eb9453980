from knowable.artifacts import read_frame, write_json, write_table
from knowable.modelling.holdout import cheapest_threshold, holdout_scores
from knowable.modelling.looks import look
from knowable.runs.job import Job
from knowable.weights import weights_of


def main(job: Job) -> None:
    validation, holdout = read_frame(job.input.validation), read_frame(job.input.predictions)
    threshold = cheapest_threshold(
        validation["label"], validation["probability"], job.settings.model.costs, weights_of(validation)
    )
    write_table(holdout_scores(holdout, threshold), job.output.table)
    assert job.settings.label
    write_json(look(holdout, job.settings.label.identity), job.output.look)
