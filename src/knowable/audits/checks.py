"""The table of the checks on the files."""

from typing import Any

import pandas as pd

from knowable.notices import warn
from knowable.wording.words import Wording

# Rows of these checks call for action; the others describe limits of the file.
ALARMING = ("near_label", "published_later", "price_jump")


def data_audit(checks: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(checks, columns=["check", "subject", "rows"])
    table["message"] = list(map(Wording("en").check, checks))
    for message in table.loc[table["check"].isin(ALARMING) & (table["rows"] > 0), "message"]:
        warn("audited", finding=message)
    return table
