"""The files behind a python feature, none of which may go stale unseen."""

import ast
import hashlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from knowable.errors import StudyWarning
from knowable.notices import worded
from knowable.settings.features import Derived

_LISTENERS: list[set[str]] = []


class FromSource:
    """Finds the modules of a folder. Bytecode would hide an edit that keeps a file's size and time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top = self.folder / name.partition(".")[0]
        spec = PathFinder.find_spec(name, path) if top.with_suffix(".py").is_file() or top.is_dir() else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Uncached(name, spec.loader.path)
        return spec


class _Uncached(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


@contextmanager
def reads_noticed(step: Derived) -> Iterator[None]:
    """Warns of each undeclared file of the study that was read. The runner tracks it by the warning's digest.

    Python does not see what HDF5, Arrow or DuckDB open, so a file that the code names counts as read too.
    """
    _listen()
    _LISTENERS.append(opened := set())
    try:
        yield
    finally:
        _LISTENERS.pop()
    constants = (
        node for node in ast.walk(ast.parse(Path(step.file).read_bytes())) if isinstance(node, ast.Constant)
    )
    opened |= {node.value for node in constants if isinstance(node.value, str) and "." in node.value}
    study, declared = Path.cwd(), {Path(os.path.abspath(file)) for file in step.inputs}  # noqa: PTH100
    # An environment may lie in the study. The study may also lie in Python's prefix, as /usr/src/app does.
    pythons = [prefix for prefix in (sys.prefix, sys.base_prefix) if not study.is_relative_to(prefix)]
    for file in sorted({Path(os.path.abspath(name)) for name in opened if os.path.isfile(name)} - declared):  # noqa: PTH100, PTH113
        is_code = file.suffix in (".py", ".pyc") or any(map(file.is_relative_to, pythons))
        if file.is_relative_to(study) and not is_code:
            name = file.relative_to(study).as_posix()
            texts = worded("undeclared_input", name=step.name, file=name)
            with file.open("rb") as stream:
                read = {"file": name, "digest": hashlib.file_digest(stream, "sha256").hexdigest()}
            warnings.warn(
                StudyWarning(texts["en"], {"kind": "undeclared_input"} | texts | read), stacklevel=1
            )


@cache
def _listen() -> None:
    def heard(event: str, arguments: tuple) -> None:
        is_read = _LISTENERS and event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_read and isinstance(arguments[0], str | os.PathLike):
            _LISTENERS[-1].add(os.fspath(arguments[0]))

    sys.addaudithook(heard)
