import warnings

from knowable.artifacts import write_json, write_table, write_text
from knowable.binning.scorecard import COLUMNS
from knowable.errors import StudyWarning
from knowable.modelling.inspection import scorecard_of
from knowable.modelling.saving import load_pipeline
from knowable.runs.job import Job


def main(job: Job) -> None:
    pipeline = load_pipeline(job.input.pipeline)
    if card := scorecard_of(pipeline, job.settings.scorecard):
        write_table(card.table(), job.output.table)
        write_text(card.to_json(), job.output.json)
        write_text(card.to_sql(tidy=True), job.output.sql)
    else:
        absent = "There is no scorecard: " + (
            "the model that won the search is not a logistic one on WOE."
            if pipeline["encode"].selected_
            else "no feature passed screening. The table feature_screening says why."
        )
        warnings.warn(absent, StudyWarning, stacklevel=1)
        write_text(",".join(COLUMNS) + "\n", job.output.table)
        write_json(None, job.output.json)
        write_text(f"-- {absent}\n", job.output.sql)
