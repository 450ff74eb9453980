"""The code and libraries that a script's results depend on, found by following its imports."""

import ast
import platform
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from knowable.errors import StudyError
from knowable.runs.digests import FileMemo, digest_of, sha256
from knowable.runs.storage import STATE

PACKAGE = Path(__file__).parents[1]
ASSETS = (".html", ".css", ".js", ".yaml")
# The distributions behind an import, where they are more or other than its name.
DISTRIBUTIONS = {
    "pandas": ["pandas", "numpy", "pyarrow"],
    "sklearn": ["scikit-learn", "scipy", "numpy"],
    "imblearn": ["imbalanced-learn"],
    "yaml": ["pyyaml"],
}


class Code:
    def __init__(self) -> None:
        self.outline = FileMemo(STATE / f"code-{platform.python_version()}.json", _outline)
        self._digest = cache(self.outline)
        self._local = cache(_local_module)
        self._assets = cache(_assets)

    def fingerprint(self, script: Path) -> tuple[dict[str, str], dict[str, str]]:
        """The hash of each file that a workflow script runs, and the version of each library."""
        files, libraries = self._reach(script, PACKAGE.parent, "knowable.")
        hashes = {_label(file): self._digest(file)["hash"] for file in files}
        for folder in {file.parent for file in files[1:]}:
            hashes |= self._assets(folder)
        return dict(sorted(hashes.items())), libraries

    def user_files(self, file: Path) -> list[Path]:
        """A user's module, and those beside it that it imports."""
        return self._reach(file, file.parent, "")[0]

    def user_fingerprint(self, file: Path) -> tuple[str, dict[str, str]]:
        return self._digest(file)["hash"], self._reach(file, file.parent, "")[1]

    def _reach(self, start: Path, root: Path, prefix: str) -> tuple[list[Path], dict[str, str]]:
        files, outside = {start: None}, set()
        pending = [start]
        while pending:
            for name in self._digest(pending.pop())["imports"]:
                module = self._local(root, name) if name.startswith(prefix) else None
                if not module:
                    outside.add(name.partition(".")[0])
                elif module not in files:
                    files[module] = None
                    pending.append(module)
        libraries = {"python": platform.python_version()}
        for name in sorted(outside - {"knowable"}):
            libraries |= _versions(name)
        return list(files), libraries


def _outline(file: Path) -> dict:
    """The hash of a file's syntax tree, in which comments and docstrings do not count, and its imports."""
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise StudyError(f"{file}, line {error.lineno}: {error.msg}.") from None
    imports: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
        imports.update(_imported(node))
    return {"hash": digest_of(ast.dump(tree)), "imports": sorted(imports)}


def _imported(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _local_module(root: Path, name: str) -> Path | None:
    path = root.joinpath(*name.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def _assets(folder: Path) -> dict[str, str]:
    """Templates and wording kept in or under a subpackage."""
    files = [] if folder == PACKAGE else [file for file in folder.rglob("*") if file.suffix in ASSETS]
    return {_label(file): sha256(file) for file in files}


@cache
def _label(file: Path) -> str:
    in_library = file.is_relative_to(PACKAGE) and file.parent.name != "scripts"
    return file.relative_to(PACKAGE.parent).as_posix() if in_library else f"scripts/{file.name}"


@cache
def _versions(module: str) -> dict[str, str]:
    versions = {}
    for name in DISTRIBUTIONS.get(module, [module]):
        with suppress(PackageNotFoundError):  # the standard library
            versions[name.replace("_", "-")] = _version(name)
    return versions


_version = cache(version)
