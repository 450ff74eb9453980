"""Checks that a join neither multiplies rows nor misses them over the spelling of an id."""

import warnings

import pandas as pd

from knowable.errors import StudyError, StudyWarning
from knowable.settings.data import Join, Panel


def checked_join(table: pd.DataFrame, join: Join, keys: list[str]) -> pd.DataFrame:
    """The table sorted by `keys`: its entity and then, for an as-of join, its dates."""
    if (blank := table[keys].isna().any(axis=1)).any():
        message = (
            f"{join.path}: {blank.sum():,} row(s) lack their id, known_from or period, and are not joined."
        )
        warnings.warn(message, StudyWarning, stacklevel=2)
    table = table[~blank].drop_duplicates() if join.known_from else table[~blank]
    if (repeated := table.duplicated(keys)).any():
        example = ", ".join(
            str(value).removesuffix(" 00:00:00") for value in table.loc[repeated, keys].iloc[0]
        )
        mend = (
            "Keep one of them, or set period if they report on different periods."
            if join.known_from
            else "Keep one row per entity, or set known_from to join as of each date."
        )
        raise StudyError(
            f"{join.path}: the join would multiply rows, as {repeated.sum():,} row(s) repeat the key "
            f"{join.entity or 'column'} of another, such as {example}. {mend}"
        )
    return table.sort_values(keys, ignore_index=True)


def check_matches(ours: pd.Series, theirs: pd.Series, panel: Panel, join: Join) -> None:
    unmatched = ~ours.isin(theirs)
    if not unmatched.any():
        return
    cause, is_certain = _misspelling(ours[unmatched].unique(), theirs[~theirs.isin(ours)].unique())
    column = join.entity or panel.entity
    if is_certain or unmatched.all():
        example = f"The panel has ids like {ours.iloc[0]!r}, and this file {theirs.head(1).tolist()}."
        raise StudyError(
            f"{join.path}: column {column!r} matches {'none' if unmatched.all() else 'only some'} of the ids in "
            f"{panel.path}. {cause or example} Set the join's entity to a column with the same ids, or save "
            "both files with the ids spelled alike, as text."
        )
    warnings.warn(
        f"{unmatched.sum():,} row(s) of {panel.path} have no match in {join.path}, such as "
        f"{ours[unmatched].iloc[0]!r}; their joined columns are missing. {cause}".rstrip(),
        StudyWarning,
        stacklevel=2,
    )


def _misspelling(ours: pd.Series, theirs: pd.Series) -> tuple[str, bool]:
    """Words for ids that are left over on both sides and look alike, and whether they surely are the same."""
    twins = dict(zip(_cores(theirs), theirs, strict=True))
    pairs = [(own, twins[core]) for core, own in zip(_cores(ours), ours, strict=True) if core in twins]
    if not pairs:
        return "", False
    own, other = pairs[0]
    short, long = sorted((own.casefold(), other.casefold()), key=len)
    if short == long:
        cause = "their letter case differs"
    elif long.lstrip("0") == short.lstrip("0"):
        cause = "one side has lost its leading zeros"
    else:
        cause = "their exchange suffix or prefix differs"
    # 000001.SH and 000001.SZ are different securities.
    return f"{len(pairs):,} id(s) look alike, as {own!r} and {other!r} do, but {cause}.", short in long


def _cores(ids: pd.Series) -> pd.Series:
    folded = pd.Series(ids, dtype="str").str.casefold()
    return folded.str.replace(r"^(?:(?:sh|sz|bj|hk)\.?)?0*([0-9]+)(?:\.[a-z]+)?$", r"\1", regex=True)
