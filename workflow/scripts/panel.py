from knowable.artifacts import write_frame
from knowable.panel.build import build_panel
from knowable.panel.sources import Sources
from knowable.panel.universe import warn_of_unseen_values
from knowable.runs.job import Job


def main(job: Job) -> None:
    sources = Sources.stored(job.settings.sources, job.input.sources, job.folder)
    frame = build_panel(sources, job.settings)
    warn_of_unseen_values(frame, job.settings.universe)
    write_frame(frame, job.output.panel)
