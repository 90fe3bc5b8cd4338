"""Chooses the reader for a file of predictions, or for each file of a folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from vitalflow.datasets.predictions import tables
from vitalflow.datasets.predictions.toolbox import ToolboxOutput, read_toolbox
from vitalflow.datasets.walk import is_junk
from vitalflow.errors import BadData, UserError
from vitalflow.names import Output

_PICKLE_SUFFIXES = (".pickle", ".pkl")
Stated = tables.TableOutput | ToolboxOutput


def outputs_of(path: Path, chosen: Mapping[Output, str]) -> list[Output]:
    outputs: set[Output] = set()
    for file in _files(path):
        with naming(file):
            outputs |= {"pulse_wave"} if _is_pickle(file) else {*tables.outputs_in(file, chosen)}
    return sorted(outputs)


def read_stated(
    path: Path, chosen: Mapping[Output, str], rate_hz: float | None
) -> Iterator[tuple[str, str, Stated]]:
    """Each recording's name in the other tool, its subject where stated, and what is predicted."""
    for file in _files(path):
        with naming(file):
            if _is_pickle(file):
                yield from ((name, "", own) for name, own in read_toolbox(file).items())
            else:
                yield from tables.read_tables(file, chosen, rate_hz)


@contextmanager
def naming(place: Path | str) -> Iterator[None]:
    """A fault in predictions stops the run, where an exclusion would favour their method."""
    try:
        yield
    except BadData as error:
        raise UserError(f"{place}: {error}") from None


def _is_pickle(path: Path) -> bool:
    return path.suffix.lower() in _PICKLE_SUFFIXES


def _files(path: Path) -> list[Path]:
    suffixes = (*tables.SUFFIXES, *_PICKLE_SUFFIXES)
    listed = sorted(p for p in path.iterdir() if not is_junk(p.name)) if path.is_dir() else [path]
    if not (
        files := [file for file in listed if file.suffix.lower() in suffixes and file.is_file()]
    ):
        raise UserError(f"{path} is no {', '.join(suffixes)} file, and no folder of them")
    return files
