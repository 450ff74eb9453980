import pyarrow

from knowable.artifacts import write_frame
from knowable.panel.sources import SourceReader
from knowable.runs.job import Job


def main(job: Job) -> None:
    pyarrow.set_cpu_count(job.threads)
    sources = SourceReader(job.settings.panel, job.settings.joins, job.settings.read_plan).read()
    write_frame(sources.panel, job.output.panel)
    for table, path in zip(sources.joins, job.output.joins, strict=True):
        write_frame(table, path)
