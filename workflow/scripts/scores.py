from knowable.artifacts import read_frame, read_rows, write_frame
from knowable.cards.sample import benchmark_of, scored_parts
from knowable.modelling.saving import load_pipeline
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    scored = scored_parts(rows, partition, load_pipeline(job.input.pipeline), job.settings.scorecard)
    if job.settings.scorecard.benchmark:
        scored["benchmark"] = benchmark_of(read_frame(job.input.panel), job.settings)
    write_frame(scored, job.output.scores)
