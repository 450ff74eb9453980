"""Settings that define the features."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, model_validator

from knowable.errors import listing
from knowable.settings.base import PortablePath, Section

MAX_FEATURES = 2000
# The columns that every labelled row carries beside its features.
ROW_COLUMNS = ("entity", "feature_date", "target_date", "label_available_date", "target_change", "label")

PAIR_OPS = ("ratio", "product", "cross")
PAST_OPS = ("lag", "change", "rolling_mean")
CROSS_SECTION_OPS = ("rank", "zscore", "bucket")


class Derived(Section):
    name: str = Field(min_length=1, description="The new column's name.")
    op: Literal[
        "log", "fill", "ratio", "product", "cross", "lag", "change", "rolling_mean",
        "rank", "zscore", "bucket", "python",
    ] = Field(description="What to compute.")  # fmt: skip
    of: list[str] = Field(
        default_factory=list, description="The input column; two for `ratio`, `product` and `cross`."
    )
    value: str | None = Field(None, description="`fill`: what stands in for a missing value.")
    months: int | None = Field(
        None, ge=1, le=1200, description="`lag`, `change`, `rolling_mean`: how far back, in calendar months."
    )
    within: str | None = Field(None, description="`rank`, `zscore`, `bucket`: a column that names peers.")
    count: int = Field(5, ge=2, le=1000, description="`bucket`: how many.")
    function: PortablePath | None = Field(None, description="`python`: such as `features.py:mine`.")

    @model_validator(mode="after")
    def _fits_its_op(self) -> Self:
        needs = {"fill": {"value"}, "python": {"function"}, **{op: {"months"} for op in PAST_OPS}}
        allows = {"rank": {"within"}, "zscore": {"within"}, "bucket": {"within", "count"}}
        needed = needs.get(self.op, set())
        given = set(self.model_dump(exclude_defaults=True)) - {"name", "op", "of"}
        if absent := needed - given:
            raise ValueError(f"op {self.op} needs {listing(absent)}.")
        if idle := given - needed - allows.get(self.op, set()):
            raise ValueError(f"op {self.op} takes no {listing(sorted(idle))}.")
        inputs = 0 if self.op == "python" else 2 if self.op in PAIR_OPS else 1
        if len(self.of) != inputs:
            raise ValueError(f"op {self.op} takes {inputs} column(s) in 'of', and has {len(self.of)}.")
        if self.function and not (self.file.endswith(".py") and self.function_name.isidentifier()):
            raise ValueError(f"function is {self.function!r}. Write it like features.py:mine.")
        return self

    @property
    def file(self) -> str:
        return (self.function or "").rpartition(":")[0]

    @property
    def function_name(self) -> str:
        return (self.function or "").rpartition(":")[2]


class Features(Section):
    derived: list[Derived] = Field(default_factory=list, description="In order; each may use those before.")
    numeric: list[str] = Field(default_factory=list, description="Columns that are numbers.")
    categorical: list[str] = Field(default_factory=list, description="Columns that are categories.")

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        for names in (self.names, [step.name for step in self.derived]):
            if repeated := [name for name, times in Counter(names).items() if times > 1]:
                raise ValueError(f"{listing(repeated)} stands twice. Name each feature once.")
        if reserved := [name for name in self.names if name in ROW_COLUMNS]:
            raise ValueError(f"{listing(reserved)} is a name that the results use. Rename the column.")
        if len(self.names) > MAX_FEATURES:
            raise ValueError(f"there are {len(self.names):,} features, and the limit is {MAX_FEATURES:,}.")
        for position, step in enumerate(self.derived):
            later = {other.name for other in self.derived[position:]}
            if early := later & {*step.of, step.within}:
                raise ValueError(
                    f"{step.name!r} uses {listing(early)} before it is derived. "
                    "Put that step first, and give each step a new name."
                )
        return self

    @property
    def names(self) -> list[str]:
        return [*self.numeric, *self.categorical]

    @property
    def has_python(self) -> bool:
        return any(step.op == "python" for step in self.derived)
