"""Turns a table's declaration into the runs that fill it, or the reason why a row is empty."""

from dataclasses import replace

from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.feasibility import (
    NEEDS_PAIRS,
    PlannedRow,
    has_pairs,
    missing_sensors,
    planned_row,
)
from vitalflow.experiment.splits import BLOCKS
from vitalflow.experiment.tables import PROTOCOL_AUDIT, Row, Table


def planned_rows(experiment: Experiment, name: str) -> list[PlannedRow]:
    """The table's rows, with a constant ahead of each set of rows that share their windows.

    A fusion table has only the rows that it combines.
    """
    table = experiment.tables[name]
    declared = _declared_rows(experiment, name)
    kept = experiment.wanted_rows(name, declared)

    def plan(row: PlannedRow) -> PlannedRow:
        diagnostic = experiment.protocol(table).diagnostic
        return planned_row(experiment, row, diagnostic, shortcuts=name == PROTOCOL_AUDIT)

    if table.kind == "fusion":
        return _fusable(experiment, [plan(_member(experiment, table, row)) for row in kept])
    # A table whose every method was left out still shows its constants.
    kept = kept or [row.model_copy(update={"method": "constant"}) for row in declared]
    sections: dict[tuple[str, str, str], list[PlannedRow]] = {}
    for row in kept:
        train_set, test_set = row.train_set or table.train_set, row.test_set or table.test_set
        baseline_set = _baseline_set(experiment, train_set, [key[1] for key in sections])
        key = row.modality, baseline_set, test_set
        if key not in sections:
            constant = Row(method="constant", modality=row.modality)
            sections[key] = [plan(PlannedRow(constant, baseline_set, test_set))]
        if row.method != "constant":
            control = _control(declared, row)
            sections[key].append(plan(PlannedRow(row, train_set, test_set, control=control)))
    return [row for section in sections.values() for row in section]


def _baseline_set(experiment: Experiment, train_set: str, earlier: list[str]) -> str:
    """The set whose mean is the constant. Arms that train on the same subjects share one."""
    source = experiment.source(train_set)
    # Imported weights bring no training subjects to average.
    if source is None:
        return "none"
    others = {name: experiment.source(name) for name in [*source.datasets, *earlier]}
    alike = (
        name
        for name, own in others.items()
        if own and own.population == source.population and (source.shortcuts or not own.shortcuts)
    )
    return next(alike, train_set)


def _control(declared: list[Row], row: Row) -> Row | None:
    if not row.against:
        return None
    place = next(place for place, own in enumerate(declared) if own is row)
    return next(above for above in reversed(declared[:place]) if above.arm == row.against)


def _member(experiment: Experiment, table: Table, row: Row) -> PlannedRow:
    trained = experiment.recipe(row.method, row.variant).training
    train_set = (row.train_set or table.train_set) if trained else table.test_set
    return PlannedRow(row, train_set, table.test_set)


def _fusable(experiment: Experiment, members: list[PlannedRow]) -> list[PlannedRow]:
    """Each row, with the seeds that all share, or with the reason why it cannot be combined."""

    def refused(row: PlannedRow, note: str) -> PlannedRow:
        return replace(row, seeds=(), note=note) if row.seeds and note else row

    members = [refused(row, _without_validation(experiment, row)) for row in members]
    if any(row.seeds and row.declared.modality != "mmwave" for row in members):
        members = [
            row
            if row.declared.modality != "mmwave" or has_pairs(experiment, row.test_set)
            else refused(row, NEEDS_PAIRS)
            for row in members
        ]
    seeds = [row.seeds for row in members if row.seeds]
    shared = tuple(sorted(set(seeds[0]).intersection(*seeds))) if seeds else ()
    note = "" if shared else "needs a split whose every part has every sensor"
    return [
        refused(row, note) if note or not row.seeds else replace(row, seeds=shared)
        for row in members
    ]


def _without_validation(experiment: Experiment, row: PlannedRow) -> str:
    source = experiment.source(row.train_set)
    if source and source.division == "split" and row.test_set in source.datasets:
        return ""
    need = missing_sensors(experiment, row.test_set, row.declared.modality, BLOCKS)
    return need or f"needs validation subjects, so a train_set that splits {row.test_set}"


def missing_rows(experiment: Experiment, tables: list[str]) -> dict[str, list[str]]:
    """Each reason why a row is empty, with the tables that it affects."""
    missing: dict[str, dict[str, None]] = {}
    for name in tables:
        if experiment.tables[name].has_runs:
            for row in planned_rows(experiment, name):
                if not row.seeds:
                    missing.setdefault(row.note, {})[name] = None
    return {need: list(names) for need, names in missing.items()}


def _declared_rows(experiment: Experiment, name: str) -> list[Row]:
    table, audited = experiment.tables[name], experiment.settings.audited_methods
    if name != PROTOCOL_AUDIT or audited is None:
        return [*_generated_rows(experiment, table), *table.rows]
    return [
        run.model_copy(update=arm.model_dump(include={"train_set", "arm", "against"}))
        for run in audited
        for arm in table.rows
    ]


def _generated_rows(experiment: Experiment, table: Table) -> list[Row]:
    if table.every == "trained":
        return [
            Row(method=method, modality=recipe.modalities[0])
            for method, variants in experiment.recipes.items()
            if (recipe := variants["default"]).training
        ]
    if table.every == "weights":
        return [
            Row.model_validate(
                weights.model_dump(include={"method", "variant", "modality"})
                | {"train_set": name, "test_set": dataset}
            )
            for name, weights in experiment.settings.weights.items()
            for dataset in experiment.inventories
        ]
    return []
