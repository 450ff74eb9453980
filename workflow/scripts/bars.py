from knowable.artifacts import write_frame
from knowable.panel.build import every_date
from knowable.panel.sources import Sources
from knowable.panel.universe import warn_of_unseen_values
from knowable.runs.job import Job


def main(job: Job) -> None:
    bars = every_date(Sources.stored(job.settings.sources, job.input.sources, job.folder), job.settings)
    warn_of_unseen_values(bars, job.settings.universe)
    write_frame(bars.astype({job.settings.panel.entity: "category"}), job.output.panel)
