"""Settings that say where a table lies, and how its files are written."""

from pathlib import PurePath
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from knowable.notices import suggestion
from knowable.settings.base import PortablePath, Section

SIMULATED = "results/simulated"

Name = Annotated[str, Field(min_length=1)]


class Source(Section):
    path: PortablePath = Field(
        description="A file, a glob, a folder or an archive. A name in braces becomes a column."
    )
    key: str | None = Field(None, description="HDF5 key or sheet, where the file has several.")
    columns: list[Name] = Field(
        default_factory=list, description="The names of all columns, for a file with no header."
    )
    wide: Name | None = Field(
        None, description="Names the values of a file with a row per date and a column per entity."
    )
    encoding: str | None = Field(None, description="Of a text file, such as `gbk`. Null: detected.")
    separator: str | None = Field(None, description="Of a text file. Null: detected.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark. Null: detected.")
    date_format: str | None = Field(None, description="Such as `%d/%m/%Y`. Null: detected.")
    time_zone: str | None = Field(
        None, description="Such as `Asia/Shanghai`: times stored with a zone are dated there."
    )
    missing: list[str] = Field(default_factory=list, description="Further markers of a missing value.")

    @field_validator("columns")
    @classmethod
    def _names_differ(cls, names: list[str]) -> list[str]:
        if len(set(names)) < len(names):
            raise ValueError(f"names {max(names, key=names.count)!r} twice.")
        return names

    @field_validator("time_zone")
    @classmethod
    def _is_a_place(cls, zone: str | None) -> str | None:
        if zone is not None and zone not in (zones := available_timezones()):
            meant = suggestion(zone, ["Asia/Shanghai", "America/New_York", "UTC", *sorted(zones)])
            raise ValueError(f"{zone!r} is not a time zone. {meant}")
        return zone

    @property
    def is_simulated(self) -> bool:
        return PurePath(self.path).is_relative_to(SIMULATED)
