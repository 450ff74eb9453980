from knowable.artifacts import read_frame, write_frame, write_json
from knowable.factors.market import BAR
from knowable.factors.timeline import Timeline
from knowable.leaks.factors import replay_at
from knowable.panel.sources import Sources
from knowable.runs.job import Job


def main(job: Job) -> None:
    study = job.settings
    date = (
        Timeline(read_frame(job.input.dates), study.split)
        .partition.decisions[job.params.decision]
        .decision_date
    )
    sources = Sources.stored(study.sources, job.input.sources, job.folder)
    rows = read_frame(job.input.rows, ["entity", "feature_date", "label", BAR])
    compared, known = replay_at(date, sources, read_frame(job.input.panel), rows, study, job.threads)
    write_json(compared, job.output.compared)
    write_frame(known, job.output.known)
