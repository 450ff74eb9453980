"""The code and libraries that a script's results depend on, found by following its imports."""

import ast
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from knowable.errors import StudyError
from knowable.runs.digests import FileMemo, digest_of, sha256
from knowable.runs.storage import STATE

PACKAGE = Path(__file__).parents[1]
ASSETS = {"knowable/report/templating.py": "templates/*", "knowable/wording/words.py": "*.yaml"}
# The distributions behind an import, where they are more or other than its name.
DISTRIBUTIONS = {
    "pandas": ["pandas", "numpy", "pyarrow"],
    "sklearn": ["scikit-learn", "scipy", "numpy"],
    "imblearn": ["imbalanced-learn"],
    "yaml": ["pyyaml"],
    "PIL": ["pillow"],
}


class Fingerprint(NamedTuple):
    code: dict[str, str]  # the hash of each file that runs
    libraries: dict[str, str]


class Module(NamedTuple):
    hash: str
    imports: list[Path]  # of modules under the same root
    libraries: dict[str, str]


class Code:
    """Reads each file once, so one instance serves one run."""

    def __init__(self) -> None:
        self.outline = FileMemo(STATE / f"code-{platform.python_version()}.json", _outline)
        self.of_script = cache(self._of_script)
        self._module, self._local, self._assets = cache(self._read), cache(_local_module), cache(_assets)

    def user_files(self, file: Path) -> list[Path]:
        """A user's module, and those beside it that it imports."""
        return list(self._reach(file, file.parent, ""))

    def of_user_file(self, file: Path) -> Fingerprint:
        module = self._module(file, file.parent, "")
        return Fingerprint({file.as_posix(): module.hash}, module.libraries)

    def _of_script(self, script: Path) -> Fingerprint:
        code, libraries = {}, {"python": platform.python_version()}
        for file, module in self._reach(script, PACKAGE.parent, "knowable.").items():
            code |= {_label(file): module.hash} | (self._assets(file) if file != script else {})
            libraries |= module.libraries
        return Fingerprint(code, libraries)

    def _reach(self, start: Path, root: Path, prefix: str) -> dict[Path, Module]:
        reached, pending = {}, [start]
        while pending:
            if (file := pending.pop()) not in reached:
                reached[file] = self._module(file, root, prefix)
                pending += reached[file].imports
        return reached

    def _read(self, file: Path, root: Path, prefix: str) -> Module:
        outline, imports, libraries = self.outline(file), [], {}
        for name in outline["imports"]:
            if name.startswith(prefix) and (local := self._local(root, name)):
                imports.append(local)
            else:
                libraries |= _versions(name.partition(".")[0])
        return Module(outline["hash"], imports, libraries)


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


def _assets(module: Path) -> dict[str, str]:
    """The templates or wording that a module loads."""
    pattern = ASSETS.get(_label(module))
    return {_label(file): sha256(file) for file in module.parent.glob(pattern)} if pattern else {}


@cache
def _label(file: Path) -> str:
    in_library = file.is_relative_to(PACKAGE) and file.parent.name != "scripts"
    return file.relative_to(PACKAGE.parent).as_posix() if in_library else f"scripts/{file.name}"


@cache
def _versions(module: str) -> dict[str, str]:
    versions = {}
    is_library = module not in sys.stdlib_module_names and module != "knowable"
    for name in DISTRIBUTIONS.get(module, [module]) if is_library else []:
        with suppress(PackageNotFoundError):  # a user's import, under another name than its distribution's
            versions[name.replace("_", "-")] = _version(name)
    return versions


_version = cache(version)
