"""The user's own recordings: one row of a CSV sheet for each."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vitalflow.datasets.manifest.conditions import Spellings, level_name, tidy_text
from vitalflow.datasets.manifest.references import read_signals
from vitalflow.datasets.manifest.rows import labels_of, main_path, sources_of
from vitalflow.datasets.manifest.sheet import SheetRow, find_sheet, read_sheet
from vitalflow.datasets.recording import Problem, Recording, Scan
from vitalflow.names import MANIFEST, file_name

__all__ = ["DEVICE_RATE_IS_REFERENCE", "STRATA", "TITLE", "read_signals", "scan"]

TITLE = "Manifest"
# The setting `manifest.balance` names them.
STRATA = ()
DEVICE_RATE_IS_REFERENCE = False

_Listed = list[tuple[SheetRow, Recording]]


def scan(roots: Sequence[Path]) -> Scan:
    listed: _Listed = []
    problems, spellings = [], Spellings()
    for sheet in dict.fromkeys(map(find_sheet, roots)):
        rows = read_sheet(sheet)
        problems += [] if rows else [Problem(sheet, "has no rows below its header")]
        for row in rows:
            if not (recording := _recording(row, spellings)):
                problems.append(Problem(sheet, f"row {row.number} names no video or radar file"))
                continue
            listed.append((row, recording))
            if not recording.label_files and not {"hr_bpm", "rr_bpm"} & {*recording.label_values}:
                problems.append(Problem(sheet, f"row {row.number} has no reference"))
    _refuse_repeats(listed)
    found = [
        _present(row, recording, problems)
        for (row, _), recording in zip(listed, _named(listed), strict=True)
    ]
    return Scan([recording for recording in found if recording.sources], problems)


def _present(row: SheetRow, recording: Recording, problems: list[Problem]) -> Recording:
    def exists(path: Path | None) -> bool:
        if path and not os.path.exists(path):  # noqa: PTH110 (Path's raises without access)
            reason = f"does not exist, but row {row.number} of {row.sheet.name} names it"
            problems.append(Problem(path, reason))
            return False
        return True

    sources = {
        sensor: source
        for sensor, source in recording.sources.items()
        if exists(main_path(source)) and exists(getattr(source, "config", None))
    }
    files = {role: path for role, path in recording.label_files.items() if exists(path)}
    if folders := [path for path in files.values() if path.is_dir()]:
        raise row.fault(f"the reference {folders[0]} is a folder; name its CSV file")
    return replace(recording, sources=sources, label_files=files)


def _recording(row: SheetRow, spellings: Spellings) -> Recording | None:
    if not (sources := sources_of(row)):
        return None
    if "subject" not in row.cells:
        raise row.fault("its subject is empty; merged cells must be filled in")
    files, values = labels_of(row)
    subject = spellings.of("subject", tidy_text(row.cells["subject"]))
    levels = {name: spellings.of(name, level_name(text)) for name, text in row.conditions.items()}
    return Recording(MANIFEST, "", subject, levels, sources, files, label_values=values)


def _paths(recording: Recording) -> list[Path]:
    return [main_path(source) for source in recording.sources.values()]


def _refuse_repeats(listed: _Listed) -> None:
    """It would count twice, and under two subjects it would be both trained and tested on."""
    first_row: dict[tuple[str, Path], SheetRow] = {}
    for row, recording in listed:
        for sensor, path in zip(recording.sources, _paths(recording), strict=True):
            if (other := first_row.setdefault((sensor, path.resolve()), row)) is not row:
                raise row.fault(f"{path} is in row {other.number} of {other.sheet.name} already")


def _named(listed: _Listed) -> list[Recording]:
    """Each takes the first of its names that no other has. None depends on the rows' order."""
    choices = [[file_name(name) for name in _names(*pair)] for pair in listed]
    uses = Counter(name for names in choices for name in {name.lower() for name in names})
    recordings = []
    for (row, recording), names in zip(listed, choices, strict=True):
        if not (name := next((name for name in names if uses[name.lower()] == 1), None)):
            raise row.fault(f"another row is also called {names[-1]}; name each under recording")
        recordings.append(replace(recording, name=name))
    return recordings


def _names(row: SheetRow, recording: Recording) -> list[str]:
    if stated := tidy_text(row.cells.get("recording", "")):
        return [stated, f"{recording.subject}_{stated}"]
    path = Path(os.path.relpath(_paths(recording)[0], row.sheet.parent))
    folders = "_".join([*path.parent.parts, path.stem])
    return [f"{recording.subject}_{name}" for name in (path.stem, folders, str(path))]
