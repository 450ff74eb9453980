import warnings

from knowable.artifacts import write_json, write_table, write_text
from knowable.errors import StudyWarning
from knowable.modelling.inspection import scorecard_of
from knowable.modelling.saving import load_pipeline
from knowable.runs.job import Job


def main(job: Job) -> None:
    if card := scorecard_of(load_pipeline(job.input.pipeline), job.settings.scorecard):
        write_table(card.table(), job.output.table)
        write_text(card.to_json(), job.output.json)
        write_text(card.to_sql(), job.output.sql)
    else:
        absent = "There is no scorecard: the chosen model is not a logistic one on the WOE of any feature."
        warnings.warn(absent, StudyWarning, stacklevel=1)
        write_text("feature,bin,points\n", job.output.table)
        write_json(None, job.output.json)
        write_text(f"-- {absent}\n", job.output.sql)
