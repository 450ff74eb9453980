from knowable.runs.job import Job
from knowable.simulation.market import write_market


def main(job: Job) -> None:
    simulate = job.settings.simulate
    assert simulate
    write_market(
        simulate.entities, simulate.signal, job.settings.seed, job.output.valuations, job.output.companies
    )
