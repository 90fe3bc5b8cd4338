"""Keeps the few costly findings of a scan between plannings, for as long as their files stand."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from vitalflow.storage import read_json, write_json

_Pair = tuple[float, float]
_findings: ContextVar[dict[str, Any] | None] = ContextVar("findings", default=None)


@contextmanager
def remembering(cache_file: Path, code_digest: str) -> Iterator[None]:
    """Outside this block, `remembered` always computes."""
    stored = read_json(cache_file) if cache_file.exists() else {}
    known = stored.get(code_digest, {})
    findings = dict(known)
    token = _findings.set(findings)
    try:
        yield
    finally:
        _findings.reset(token)
    if findings != known:
        write_json(cache_file, {code_digest: findings})


def remembered(kind: str, files: Iterable[Path], compute: Callable[[], _Pair]) -> _Pair:
    """`compute` may depend on nothing but these files. An error is never remembered."""
    if (findings := _findings.get()) is None:
        return compute()
    stats = {str(path): path.stat() for path in files}
    key = json.dumps([kind, *stats])
    stamp = [[s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in stats.values()]
    if findings.get(key, [None])[0] != stamp:
        findings[key] = [stamp, compute()]
    first, second = findings[key][1]
    return first, second
