"""Methods that live outside this package, each in one Python file that is read but not run.

A recipe names their code as `path/to/file.py:name`, or as `package.module:name` if installed.
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from vitalflow.errors import UserError

ENTRY_POINT_GROUP = "vitalflow.methods"
_DEFAULTS = {"citation": "", "modalities": ["rgb"], "model": {"code": "estimate"}}


@dataclass(frozen=True)
class MethodFile:
    name: str
    # A file's path, or an installed module's name.
    origin: str

    def declaration(self) -> dict[str, Any]:
        """Its `RECIPE`, in the form of a file of `config/methods`."""
        # A syntax error in a module that it imports is reported here too, before any job.
        (path, *_), _ = own_sources(self.origin)
        for node in reversed(parsed(path).body):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if ast.unparse(target) == "RECIPE":
                    return {"title": self.name, **_DEFAULTS, **_literal(node.value, path)}
        raise UserError(f'{path} needs a line such as RECIPE = {{"outputs": ["pulse_wave"]}}')

    def located(self, code: str) -> str:
        """A bare name is the file's own. A dotted one is a part of vitalflow."""
        if code.isidentifier():
            return f"{self.origin}:{code}"
        if not code.startswith("vitalflow."):
            raise UserError(f"{self.origin}: import {code} in the file, and give its bare name")
        return code


def own_methods(files: Iterable[Path]) -> list[MethodFile]:
    """The installed ones, and then these files, each named after its stem."""
    methods = list(_installed())
    for path in dict.fromkeys(file.expanduser() for file in files):
        if path.suffix != ".py" or not path.is_file():
            raise UserError(f"{path} is not a Python file")
        methods.append(MethodFile(path.stem, str(path)))
    for method in methods:
        if not re.fullmatch(r"\w[\w+-]{0,79}", method.name):
            raise UserError(f"{method.origin}: name a method with letters, digits, - and _ only")
    return methods


@cache
def _installed() -> tuple[MethodFile, ...]:
    entries = entry_points(group=ENTRY_POINT_GROUP)
    return tuple(MethodFile(*pair) for pair in sorted({(e.name, e.module) for e in entries}))


def is_file(origin: str) -> bool:
    return origin.endswith(".py")


def source_of(origin: str) -> Path:
    path = Path(origin) if is_file(origin) else installed_source(origin)
    if path is None:
        raise UserError(f"an entry point of {ENTRY_POINT_GROUP} names {origin}, which is missing")
    return path


def installed_source(module: str) -> Path | None:
    """`find_spec` alone would import the packages above the module, and perhaps torch."""
    top, *below = module.split(".")
    spec = find_spec(top)
    for name in below:
        places = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(name, list(places)) if places else None
    return Path(spec.origin) if spec and spec.origin and is_file(spec.origin) else None


def parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read {path}: {error}") from None


def _literal(node: ast.expr, path: Path) -> dict[str, Any]:
    try:
        return dict(ast.literal_eval(node))
    except ValueError, TypeError:
        raise UserError(
            f"{path}, line {node.lineno}: RECIPE must be a dict of plain values, with no names "
            "or arithmetic, because planning reads it without running the file"
        ) from None


def own_sources(origin: str) -> tuple[list[Path], set[str]]:
    """The method's file with those of its author's that it imports, and every name imported."""
    top = origin.partition(".")[0]

    def find(name: str) -> Path | None:
        if not is_file(origin):
            return installed_source(name) if name.partition(".")[0] == top else None
        # Jobs start with `python -m`, so the working folder is on the path too.
        stems = (folder.joinpath(*name.split(".")) for folder in (Path(), Path(origin).parent))
        files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
        return next(filter(Path.is_file, files), None)

    modules = [("" if is_file(origin) else origin, source_of(origin))]
    imported: set[str] = set()
    for module, path in modules:
        package = module if path.name == "__init__.py" else module.rpartition(".")[0]
        named = {module, *imported_names(parsed(path), package)} - {""}
        # Importing a module runs the packages above it.
        above = {name.rsplit(".", up)[0] for name in named for up in range(name.count(".") + 1)}
        for name in sorted(above - imported):
            imported.add(name)
            if name != module and name.partition(".")[0] != "vitalflow" and (found := find(name)):
                modules.append((name, found))
    return [path for _, path in modules], imported


def imported_names(tree: ast.Module, package: str = "") -> set[str]:
    """All that may be a module among the names that the code imports, inside functions too."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            if module := ".".join(filter(None, [above, node.module])):
                names.update([module, *(f"{module}.{alias.name}" for alias in node.names)])
    return names
