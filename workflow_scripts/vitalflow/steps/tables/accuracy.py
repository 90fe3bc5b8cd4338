"""Tables that aggregate per-window scores."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from vitalflow.experiment.plan import Plan
from vitalflow.experiment.tables import PROTOCOL_AUDIT, Table
from vitalflow.reporting.accuracy import accuracy_blocks, modality_title
from vitalflow.reporting.formats import write_csv
from vitalflow.reporting.sheet import Sheet
from vitalflow.scoring.cells import ALL, cells
from vitalflow.scoring.comparisons import paired_comparisons
from vitalflow.steps.tables.fusion import fusion_note, fusion_rows
from vitalflow.steps.tables.hrv import hrv_rows
from vitalflow.steps.tables.notes import accuracy_notes, exclusion_notes, reading_note
from vitalflow.steps.tables.rows import ScoredRow, audit_rows, scored_rows

_IDENTITY = [
    "row",
    "label",
    "method",
    "variant",
    "modality",
    "train_set",
    "test_set",
    "task",
    "readout",
    "against",
]
_NUMBERS = ["value", "seed_sd", "ci_low", "ci_high", "published", "coverage"]
_COUNTS = [
    "seeds",
    "subjects",
    "windows_expected",
    "windows_scored",
    "windows_excluded",
    "recordings_excluded",
]
_EXCLUSION = ["modality", "task", "subject", "recording", "start_s", "end_s", "reason"]


def accuracy_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    rows = list(scored_rows(plan, name))
    write_csv(plan.experiment.paths.beside_table("comparisons", name), _comparisons(rows))
    return _table(plan, name, rows, accuracy_notes(plan.experiment, name, rows))


def fusion_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    rows = list(fusion_rows(plan, name))
    pairs = _comparisons(rows, across_modalities=True)
    write_csv(plan.experiment.paths.beside_table("comparisons", name), pairs)
    how = fusion_note(plan.experiment.tables[name].tasks)
    return _table(plan, name, rows, [*accuracy_notes(plan.experiment, name, rows), how])


def hrv_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    rows = list(hrv_rows(plan, name))
    return _table(plan, name, rows, accuracy_notes(plan.experiment, name, rows))


def audit_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    protocol = plan.experiment.protocol(plan.experiment.tables[name])
    return _table(
        plan, name, list(audit_rows(plan, name)), [f"{protocol.describe('hr')}, on all subjects."]
    )


def _table(
    plan: Plan, name: str, rows: Sequence[ScoredRow], notes: list[str]
) -> tuple[pd.DataFrame, Sheet]:
    table = plan.experiment.tables[name]
    records = [cell for row in rows for cell in _cells(table, row, plan.experiment.simulated)]
    diagnostic = name == PROTOCOL_AUDIT or plan.experiment.protocol(table).diagnostic
    columns = [*_IDENTITY, *table.group_by, "metric", *_NUMBERS, *_COUNTS, "diagnostic", "note"]
    tidy = pd.DataFrame(records, columns=columns).fillna(dict.fromkeys(_COUNTS, 0))
    tidy = tidy.astype(dict.fromkeys(_COUNTS, int) | dict.fromkeys(_NUMBERS, float))
    tidy["diagnostic"] = diagnostic
    exclusions = _exclusions(rows)
    write_csv(plan.experiment.paths.beside_table("exclusions", name), exclusions)
    blocks, row_notes = accuracy_blocks(tidy, table.group_by)
    notes = [*row_notes, *notes, *reading_note(table, tidy), *exclusion_notes(name, exclusions)]
    if not rows:
        notes = ["The settings give this table no rows."]
    return tidy, Sheet(table.title, blocks, notes)


def _cells(table: Table, row: ScoredRow, simulated: bool) -> Iterator[dict[str, Any]]:
    planned = row.planned
    shared = planned.declared.model_dump(include={"method", "variant", "modality"}) | {
        "row": row.place,
        "label": row.label,
        "train_set": planned.train_set,
        "test_set": planned.test_set,
        "task": row.task,
        "readout": row.readout,
        "against": row.against,
        "recordings_excluded": len(row.excluded_recordings),
        "note": planned.note,
    }
    overall: dict[str, Any] = dict.fromkeys(table.group_by, ALL)
    found = [overall | {"metric": metric} for metric in table.metrics]
    if row.scores is not None:
        found = list(cells(row.scores, table.metrics, table.group_by))
        if not found[-1]["windows_scored"]:
            shared["note"] = "; ".join(
                filter(None, [planned.note, "unscored: no window has a reference"])
            )
    for cell in found:
        # A constant that leaves each subject out would correlate, negatively, by construction.
        if shared["method"] == "constant" and cell["metric"] in ("pearson", "mae_gain"):
            cell |= dict.fromkeys(["value", "seed_sd", "ci_low", "ci_high"])
        levels = [f"{name}={cell[name]}" for name in table.group_by if cell[name] != ALL]
        values = planned.declared.published.get(" ".join([row.task, *levels]), [])
        published = dict(zip(table.published_metrics, values, strict=False)).get(cell["metric"])
        yield shared | cell | {"published": None if simulated else published}


def _exclusions(rows: Sequence[ScoredRow]) -> pd.DataFrame:
    records = []
    for row in rows:
        modality = {"modality": row.planned.declared.modality}
        records += [modality | recording for recording in row.excluded_recordings]
        if row.scores is not None:
            excluded = row.scores[row.scores["exclusion"] != ""].assign(**modality)
            records += excluded.rename(columns={"exclusion": "reason"})[_EXCLUSION].to_dict(
                "records"
            )
    return pd.DataFrame(records, columns=_EXCLUSION).drop_duplicates()


def _comparisons(rows: Sequence[ScoredRow], across_modalities: bool = False) -> pd.DataFrame:
    families: dict[tuple[str, ...], dict[str, pd.DataFrame]] = {}
    several_sources = len({row.planned.train_set for row in rows}) > 1
    for row in rows:
        if row.scores is not None:
            modality: str = row.planned.declared.modality
            name = row.label + (f" ({row.planned.train_set})" if several_sources else "")
            if across_modalities:
                name, modality = f"{modality_title(modality)} · {name}", ALL
            families.setdefault((row.planned.test_set, modality, row.task), {})[name] = row.scores
    return paired_comparisons(families, ["test_set", "modality", "task"])
