"""Builds one declared table, and writes it in every format."""

from dataclasses import replace

from vitalflow.reporting.formats import write_csv, write_sheet
from vitalflow.scoring.files import write_frame
from vitalflow.steps.job import Context, run
from vitalflow.steps.tables.accuracy import accuracy_table, audit_table, fusion_table, hrv_table
from vitalflow.steps.tables.facts import cost_table, datasets_table
from vitalflow.steps.tables.notes import simulation_note

_BUILDERS = {
    "accuracy": accuracy_table,
    "fusion": fusion_table,
    "hrv": hrv_table,
    "audit": audit_table,
    "datasets": datasets_table,
    "cost": cost_table,
}


def table(context: Context, table: str) -> None:
    declared = context.experiment.tables[table]
    tidy, sheet = _BUILDERS[declared.kind](context.plan, table)
    # Costs are measured without any data.
    simulated = context.experiment.simulated and declared.kind != "cost"
    notes = [*sheet.notes, *declared.notes]
    if tidy["published"].notna().any():
        notes += [f"Paper: {declared.source}.", *declared.published_notes]
    if simulated:
        notes.insert(0, simulation_note(context.experiment))
    title = sheet.title + (" (SIMULATED DATA)" if simulated else "")
    write_sheet(context.output.with_suffix(""), replace(sheet, title=title, notes=notes))
    tidy = tidy.assign(simulated=simulated)
    write_csv(context.output.with_suffix(".csv"), tidy)
    write_frame(context.output, tidy, fingerprint=context.fingerprint)


if __name__ == "__main__":
    run(table)
