"""The files that a sheet's cells name, perhaps as they were typed on another computer."""

from contextlib import suppress
from os.path import exists, normpath
from pathlib import Path, PureWindowsPath
from unicodedata import normalize


def named_path(text: str, folder: Path) -> Path:
    """Relative to the sheet's folder. A path that leads nowhere comes back as it was written."""
    written = Path(text.strip('"').replace("\\", "/"))
    if written.parts[:1] == ("~",):
        written = written.expanduser()
    windows = PureWindowsPath(written)
    tails = [written.parts]
    # Another computer's drive: the longest end of the path that exists here.
    if windows.drive:
        tails += [windows.parts[first:] for first in range(1, len(windows.parts))]
    found = next(filter(None, (_in_any_case(folder, parts) for parts in tails)), None)
    return found or Path(normpath(folder / written))


def _in_any_case(path: Path, parts: tuple[str, ...]) -> Path | None:
    for part in parts:
        alike = [path / part]
        if not exists(alike[0]):  # noqa: PTH110 (Path's raises on a name that is too long)
            alike = []
            with suppress(OSError):
                alike = [own for own in path.iterdir() if _folded(own.name) == _folded(part)]
        if len(alike) != 1:
            return None
        path = alike[0].resolve() if part == ".." else alike[0]
    return path


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
