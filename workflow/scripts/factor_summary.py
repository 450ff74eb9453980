from typing import cast

from knowable.artifacts import (
    write_json,
    write_table,
)
from knowable.factors import tables
from knowable.factors.groups import described
from knowable.factors.store import Store
from knowable.factors.sums import Sums, correlation
from knowable.factors.timeline import Timeline
from knowable.labels.returns import Return
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    study, label = job.settings, cast(Return, job.settings.label)
    store = Store.of(job.input, job.params.groups, label.buckets)
    timeline = Timeline(store.dates, study.split)
    close = correlation(Sums(job.input.rank_sums, timeline.cuts)(timeline.train))
    table = tables.factor_summary(store, timeline.train, label.horizon, close, study.screening, study.seed)
    table.insert(
        table.columns.get_loc("reason_code"), "reason", Wording("en").reasons(table.to_dict("records"))
    )
    write_table(table, job.output.table)
    write_json(described(study.features), job.output.tried)
