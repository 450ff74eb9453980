import pandas as pd
import pyarrow

from knowable.artifacts import read_rows, write_json, write_table
from knowable.leaks.source_audit import near_label_checks, source_checks
from knowable.notices import warn
from knowable.panel.sources import SourceReader
from knowable.runs.job import Job
from knowable.wording.words import Wording


def main(job: Job) -> None:
    pyarrow.set_cpu_count(job.threads)
    study = job.settings
    rows, partition = read_rows(job.input)
    checks = source_checks(SourceReader(study.sources, study.read_plan, job.folder), study)
    checks += near_label_checks(rows.iloc[partition.train], study.features)
    table = pd.DataFrame(checks, columns=["check", "subject", "rows"]).assign(
        message=list(map(Wording("en").check, checks))
    )
    for message in table.loc[
        table["check"].isin(["near_label", "published_later"]) & (table["rows"] > 0), "message"
    ]:
        warn("audited", finding=message)
    write_table(table, job.output.table)
    write_json(checks, job.output.checks)
