from knowable.artifacts import read_frame, read_rows, write_frame, write_json
from knowable.leaks.replay import replay
from knowable.panel.sources import Sources
from knowable.runs.job import Job


def main(job: Job) -> None:
    rows, partition = read_rows(job.input)
    sources = Sources(read_frame(job.input.panel), [read_frame(path) for path in job.input.joins])
    dates = [fold.decision_date for fold in (*partition.folds, partition.final)]
    comparisons, replayed = replay(sources, rows, dates, job.settings)
    write_json(comparisons, job.output.features)
    write_frame(replayed, job.output.rows)
