from knowable.artifacts import read_rows, write_table
from knowable.modelling.holdout import score_bands
from knowable.modelling.pipeline import probabilities
from knowable.modelling.saving import load_pipeline
from knowable.runs.job import Job
from knowable.weights import weight_columns


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    pipeline = load_pipeline(job.input.pipeline)
    parts = {"train": rows.iloc[partition.train], "holdout": rows.iloc[partition.holdout]}
    scored = {
        name: part[["label", *weight_columns(part)]].assign(probability=probabilities(pipeline, part))
        for name, part in parts.items()
    }
    write_table(score_bands(scored), job.output.table)
