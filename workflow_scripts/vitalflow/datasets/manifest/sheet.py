"""Finds a manifest's sheet, and sorts its columns into those with a meaning and conditions."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vitalflow.datasets.manifest.conditions import condition_name
from vitalflow.datasets.named_columns import MISSING, read_columns
from vitalflow.datasets.timed_columns import output_named
from vitalflow.errors import BadData, UserError

SOURCE_ROLES = ("rgb", "nir", "radar", "file")
_ROLE_NAMES = {
    "subject": "(subject|participant|person)(_id)?",
    "recording": "recording(_id|_name)?",
    "rgb": "rgb(_video)?",
    "nir": "(nir|ir|infrared)(_video)?",
    "radar": "radar|mmwave",
    "file": "video|files?|path",
    "radar_config": "radar_(config|cfg)",
    "fps": "fps|frame_rate(_hz)?",
    "reference": "reference",
    "rate_hz": "(reference_|sampl(e|ing)_)?rate_hz|sampl(e|ing)_rate",
    "first_frame_at": "first_frame_at",
}
_SHEET_SUFFIXES = (".csv", ".tsv")
_EXPECTED = "a header with a subject column, and one of rgb, nir, radar or video"


@dataclass(frozen=True)
class SheetRow:
    sheet: Path
    number: int
    # By role. Empty cells are left out.
    cells: dict[str, str]
    conditions: dict[str, str]

    def fault(self, problem: str) -> UserError:
        return UserError(f"{self.sheet}, row {self.number}: {problem}")


def role_of(name: str) -> str | None:
    """One of `_ROLE_NAMES`, or an output such as `pulse_wave`, with any `.rate_hz` or `.column`."""
    plain = re.sub("_(files?|path|csv)$", "", name)
    role = next((role for role, form in _ROLE_NAMES.items() if re.fullmatch(form, plain)), None)
    detail = re.fullmatch("(.+)_(rate_hz|column)", name)
    if detail and (output := output_named(detail[1])):
        return f"{output}.{detail[2]}"
    return role or output_named(plain)


def find_sheet(root: Path) -> Path:
    if not root.is_dir():
        return root
    sheets = []
    for path in sorted(root.iterdir()):
        if path.suffix.lower() in _SHEET_SUFFIXES and not path.name.startswith((".", "~$")):
            with suppress(BadData, OSError):
                if path.stem.lower() == "manifest" or read_columns(path, _known, most_rows=0):
                    sheets.append(path)
    if not sheets:
        raise UserError(f"{root} holds no CSV file that has {_EXPECTED}")
    if len(sheets) > 1:
        raise UserError(
            f"{root} holds {sheets[0].name} and {sheets[1].name}; name the sheet itself"
        )
    return sheets[0]


def read_sheet(sheet: Path) -> list[SheetRow]:
    try:
        columns = read_columns(sheet, _known)
    except (BadData, OSError) as error:
        raise UserError(f"{sheet}: {error}") from None
    if columns is None:
        raise UserError(f"{sheet} needs {_EXPECTED}")
    roles: dict[str, str] = {}
    conditions: dict[str, str] = {}
    for name in columns.cells:
        own, meaning = (
            (roles, role) if (role := role_of(name)) else (conditions, condition_name(name))
        )
        if own.setdefault(meaning, name) != name:
            raise UserError(f"{sheet}: the columns {own[meaning]} and {name} mean the same")
    rows = []
    for index, number in enumerate(columns.rows.tolist()):
        texts = {name: cells[index] for name, cells in columns.cells.items()}
        # Somebody may well be called Na or Nan.
        given = {
            role: texts[name]
            for role, name in roles.items()
            if texts[name].lower() not in ({""} if role == "subject" else MISSING)
        }
        row = SheetRow(sheet, number, given, {key: texts[name] for key, name in conditions.items()})
        # Names that differ only in their lost letters would be taken for one.
        if "\ufffd" in "".join(texts.values()):
            raise row.fault("it is not UTF-8 text; save the sheet as CSV UTF-8")
        rows.append(row)
    return rows


def _known(names: list[str]) -> int:
    roles = set(map(role_of, names)) - {None}
    return len(roles) if "subject" in roles and roles.intersection(SOURCE_ROLES) else 0
