"""Digests of code, settings and raw files. A job reruns exactly when its digest changes."""

import ast
import json
import os
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import xxhash
from pydantic_core import to_jsonable_python

from vitalflow.experiment.method_files import imported_names, own_sources
from vitalflow.storage import read_json, write_json

_SOURCE_ROOT = Path(__file__).parents[2]
# What planning decides reaches a job as settings and inputs, which are digested themselves.
_PLANNING = ("vitalflow.experiment", "vitalflow.steps.job")
_ANNOUNCE_BYTES = 2**30


def digest(*values: Any) -> str:
    text = json.dumps(values, sort_keys=True, default=to_jsonable_python)
    return xxhash.xxh3_128_hexdigest(text.encode())


def _source_file(module: str) -> Path | None:
    path = _SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (path.with_suffix(".py"), path / "__init__.py") if p.is_file()), None)


@cache
def _imports(module: str) -> frozenset[str]:
    """The package's modules that this one names, inside functions too."""
    source = _source_file(module)
    return _within_package(imported_names(ast.parse(source.read_bytes() if source else "")))


def _within_package(names: Iterable[str]) -> frozenset[str]:
    own = (name for name in names if name.startswith("vitalflow."))
    return frozenset(name for name in own if not name.startswith(_PLANNING) and _source_file(name))


def modules_reached(dotted_path: str) -> set[str]:
    """The module of a dotted path to a module, class or function, and all that it imports."""
    reached: set[str] = set()
    pending = {dotted_path if _source_file(dotted_path) else dotted_path.rpartition(".")[0]}
    while pending:
        reached |= pending
        pending = {name for module in pending for name in _imports(module)} - reached
    return reached


@cache
def code_digest(*code_paths: str) -> str:
    dotted_paths, outside = {path for path in code_paths if ":" not in path}, []
    for origin in dict.fromkeys(path.rpartition(":")[0] for path in code_paths if ":" in path):
        sources, imported = own_sources(origin)
        outside += [xxhash.xxh3_128_hexdigest(source.read_bytes()) for source in sources]
        dotted_paths |= _within_package(imported)
    modules = sorted({module for path in dotted_paths for module in modules_reached(path)})
    files = filter(None, map(_source_file, modules))
    # Text, because the dump of a syntax tree differs between Python versions.
    return digest([path.read_text(encoding="utf-8") for path in files], *outside)


def content_digests(paths: Iterable[Path], cache_file: Path) -> dict[Path, str]:
    """The content of files or flat folders, read again only if sizes or times have changed."""
    known: dict[str, list[str]] = read_json(cache_file) if cache_file.exists() else {}
    listings = {path: _listing(path) for path in set(paths)}
    stamps = {path: stamp for path, (stamp, _) in listings.items()}
    changed = [path for path in stamps if known.get(str(path), [""])[0] != stamps[path]]
    if changed:
        size_bytes = sum(listings[path][1] for path in changed)
        if size_bytes > _ANNOUNCE_BYTES:
            print(f"Reading {size_bytes / 1e9:.0f} GB once, to fingerprint it", file=sys.stderr)
        with ThreadPoolExecutor(4) as pool:
            for path, content in zip(changed, pool.map(_content, changed), strict=True):
                known[str(path)] = [stamps[path], content]
        write_json(cache_file, known)
    return {path: known[str(path)][1] for path in stamps}


def _files(path: Path) -> list[str]:
    if not path.is_dir():
        return [str(path)]
    with os.scandir(path) as entries:
        return sorted(e.path for e in entries if e.is_file() and not e.name.startswith("."))


def _listing(path: Path) -> tuple[str, int]:
    """A stamp of names, sizes and times, and the total size."""
    try:
        stats = {name: os.stat(name) for name in _files(path)}  # noqa: PTH116
    except OSError as error:
        return str(error), 0
    facts = {name: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items()}
    return digest(facts), sum(s.st_size for s in stats.values())


def _content(path: Path) -> str:
    content = xxhash.xxh3_128()
    try:
        for file in map(Path, _files(path)):
            # A frame's name is its place in time. Any other file may be renamed freely.
            content.update(os.fsencode(file.name) if file != path else b"")
            with file.open("rb") as stream:
                while block := stream.read(2**20):
                    content.update(block)
    except OSError:
        # The job that reads it reports the cause, as an exclusion.
        return "unreadable"
    return content.hexdigest()
