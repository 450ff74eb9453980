"""The factor study's definitions, in slow and plain pandas."""

import numpy as np
import pandas as pd


def by_date(rows, buckets):
    """`rows` have date, entity, x and label. Turnover looks one date back."""
    lines, before = [], None
    for _, day in rows.groupby("date"):
        has = day.dropna(subset="x")
        bucket = np.ceil((buckets * has["x"].rank() / len(has)).round(9))
        both = has.assign(bucket=bucket).dropna(subset="label")
        varies = len(both) >= 10 and both["x"].nunique() > 1 and both["label"].nunique() > 1
        line = {
            "rank_ic": both["x"].rank().corr(both["label"].rank()) if varies else np.nan,
            "ic": both["x"].corr(both["label"]) if varies else np.nan,
        }
        for number in range(1, buckets + 1):
            line[number] = both.loc[both["bucket"] == number, "label"].mean() - both["label"].mean()
        top = has.loc[bucket == buckets, "entity"]
        line["turnover"] = np.nan if before is None else (~top.isin(before)).mean()
        before = top if len(has) else None
        lines.append(line)
    return pd.DataFrame(lines)


def ranked(values, dates):
    peers = values.groupby(dates)
    return peers.rank() / (peers.transform("count") + 1) - 0.5
