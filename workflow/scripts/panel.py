from knowable.artifacts import write_frame
from knowable.panel.build import build_panel
from knowable.panel.cautions import check_panel
from knowable.panel.sources import Sources
from knowable.runs.job import Job


def main(job: Job) -> None:
    sources = Sources.stored(job.settings.sources, job.input.sources, job.folder)
    frame = build_panel(sources, job.settings, threads=job.threads)
    check_panel(frame, sources, job.settings)
    write_frame(frame, job.output.panel)
