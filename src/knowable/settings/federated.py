"""Settings for an exchange between two parties."""

from typing import Literal

from pydantic import Field

from knowable.settings.base import Section


class Federated(Section):
    role: Literal["features", "labels"] = Field(description="What this party holds.")
    peer: str | None = Field(None, description="The other party's fingerprint. Null: pin the first seen.")
    alignment: Literal["rsa", "ecdh"] = Field("rsa", description="How shared ids are found.")
    key_bits: int = Field(2048, ge=2048, le=4096, description="The size of this party's key.")
    bins: int = Field(10, ge=2, le=100, description="Feature holder: equal-frequency bins a feature.")
    min_bin_rows: int = Field(50, ge=1, description="Feature holder: smaller bins are merged.")
    share_names: bool = Field(False, description="Feature holder: send real names in place of aliases.")
    pearson: bool = Field(False, description="Correlate across the parties; both must agree.")
    reply: Literal["none", "selected"] = Field("none", description="Label holder: name the features chosen?")
