"""Which files a path stands for. The Snakefile loads this, so it imports no data library."""

import glob
import os
from pathlib import Path

from knowable.errors import StudyError
from knowable.notices import suggestion

# Spark's markers, hidden files, and the lock file of an open workbook.
NOT_DATA = ("_", ".", "~$")


def source_files(path: str, folder: Path) -> list[Path]:
    """The sorted files behind a file, a glob or a partitioned folder. `folder` is the study's."""
    named = folder / (typed := Path(path).expanduser())
    if named.is_file():
        return [named]
    matches = [named] if named.is_dir() else _matches(typed, folder)
    if files := sorted({file for match in matches for file in _files_under(match)}):
        return files
    raise StudyError(_absence(path, named, folder))


def _matches(pattern: Path, folder: Path) -> list[Path]:
    found = map(Path, glob.glob(str(pattern), root_dir=folder, recursive=True))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    start = next((i for i, part in enumerate(pattern.parts) if glob.has_magic(part)), len(pattern.parts))
    return [folder / match for match in found if all(map(_is_data, match.parts[start:]))]


def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = []
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = filter(_is_data, subfolders)
        files += [Path(folder, name) for name in names if _is_data(name)]
    return files


def _is_data(name: str) -> bool:
    is_partition = "=" in name and not name.startswith(".")
    return is_partition or not (name.startswith(NOT_DATA) or name in ("Thumbs.db", "desktop.ini"))


def _absence(path: str, named: Path, folder: Path) -> str:
    mend = f"Set path to the data, relative to the study folder ({folder.absolute()})."
    if named.is_dir():
        return f"The folder {path} holds no data file. {mend}"
    if glob.has_magic(path):
        return f"No file matches {path}. {mend}"
    neighbours = sorted(filter(_is_data, (file.name for file in named.parent.glob("*"))))
    return " ".join(
        [f"There is no file {path}.", *[suggestion(named.name, neighbours)] * bool(neighbours), mend]
    )
