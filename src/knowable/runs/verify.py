"""Checks a study's results against its manifest."""

from pathlib import Path

from knowable.errors import StudyError
from knowable.runs.digests import sha256
from knowable.runs.history import read_manifest
from knowable.runs.storage import MANIFEST, RESULTS


def verify(study: Path) -> tuple[int, list[str]]:
    """The number of results in the manifest, and a line for each fault."""
    if not (study / MANIFEST).exists():
        raise StudyError(f"There is no {study / MANIFEST}. Name a study folder, and run it first.")
    if not (manifest := read_manifest(study / MANIFEST)):
        return 0, [f"{MANIFEST.as_posix()} is damaged"]
    outputs = {
        path: digest for stage in manifest["stages"].values() for path, digest in stage["outputs"].items()
    }
    faults = [f"{path} is out of date" for path in manifest["stale"]]
    for path, digest in (outputs | manifest["inputs"]).items():
        if not (study / path).is_file():
            faults += [f"{path} is missing"] * (path in outputs)
        elif sha256(study / path) != digest:
            faults.append(f"{path} differs from the manifest")
    tables = (path.relative_to(study).as_posix() for path in sorted((study / RESULTS).glob("tables/*.csv")))
    faults += [
        f"{path} is not in the manifest" for path in tables if path not in {*outputs, *manifest["stale"]}
    ]
    return len(outputs), faults
