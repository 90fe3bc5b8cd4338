"""Writes the report. It holds no face and no folder's path, so it can be shared."""

import base64
import platform
import shutil
import subprocess
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from vitalflow.experiment.configuration import workflow_folder
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import missing_rows
from vitalflow.reporting import plots
from vitalflow.reporting.accuracy import number
from vitalflow.reporting.figures import FIGURE_TITLES
from vitalflow.reporting.formats import read_sheet
from vitalflow.reporting.page import Picture, Section, render
from vitalflow.reporting.sheet import Block
from vitalflow.reporting.style import data_uri
from vitalflow.scoring.files import read_frame
from vitalflow.steps.job import Context, run
from vitalflow.steps.report_runs import run_sections
from vitalflow.steps.tables.fusion import fusion_coverage
from vitalflow.steps.tables.notes import simulation_note
from vitalflow.storage import write_text

_PACKAGES = (
    "vitalflow",
    "snakemake",
    "torch",
    "numpy",
    "scipy",
    "pandas",
    "av",
    "ai-edge-litert",
    "neurokit2",
)
_LISTED_EXCLUSIONS = 500


def report(context: Context) -> None:
    plan, experiment, tables = context.plan, context.experiment, context.plan.reported_tables()
    warning = simulation_note(experiment) if experiment.simulated else ""
    sections = [*(_table(plan, name, warning) for name in tables), *run_sections(plan, tables)]
    for name in plan.reported_figures():
        png = base64.b64encode(plan.figure(name).output.read_bytes()).decode()
        title = FIGURE_TITLES[name]
        picture = Picture(f"data:image/png;base64,{png}", title)
        sections.append(Section(name, title.partition(".")[0], title, pictures=[picture]))
    sections += [_exclusions(plan, tables), _provenance(plan)]
    counts = [
        f"{name} ({len(held.subjects)} subjects)" for name, held in experiment.inventories.items()
    ]
    summary = f"Data: {', '.join(counts)}. Seeds: {context.settings.seeds}."
    write_text(context.output, render(context.settings.experiment, summary, warning, sections))


def _table(plan: Plan, name: str, warning: str) -> Section:
    output, declared = plan.table(name).output, plan.experiment.tables[name]
    sheet, pictures, folded = read_sheet(output.with_suffix("")), [], []
    if declared.kind in ("accuracy", "fusion"):
        errors = plots.overall_errors(read_frame(output)[0], declared.group_by)
        if len(errors):
            figure = plots.error_intervals(errors, None, plan.experiment.simulated)
            pictures.append(Picture(data_uri(figure), "Each row's MAE with its 95 % interval"))
        pairs = pd.read_csv(plan.experiment.paths.beside_table("comparisons", name))
        if len(pairs):
            folded.append(_comparisons(pairs))
    if declared.kind == "fusion" and (curves := fusion_coverage(plan, name)):
        pictures.append(Picture(data_uri(curves), "Error against coverage"))
    short_title = sheet.title.partition(".")[0] if ". " in sheet.title[:20] else name
    notes = [note for note in sheet.notes if note != warning]
    return Section(name, short_title, sheet.title, "", sheet.blocks, pictures, notes, folded)


def _comparisons(pairs: pd.DataFrame) -> Block:
    rows = [
        [
            *map(str, (pair.test_set, pair.modality, pair.task, pair.method, pair.against)),
            f"{number(pair.mae_gain)} [{number(pair.ci_low)}, {number(pair.ci_high)}]",
            "–" if pd.isna(pair.p_holm) else f"{pair.p_holm:.2g}",
        ]
        for pair in pairs.itertuples()
    ]
    columns = ["Tested on", "Modality", "Task", "Method", "Against", "MAE lower by", "p (Holm)"]
    return Block("Paired comparisons by subject", columns, rows, text_columns=5)


def _exclusions(plan: Plan, tables: list[str]) -> Section:
    experiment = plan.experiment
    scored = [name for name in tables if experiment.tables[name].kind not in ("datasets", "cost")]
    files = [experiment.paths.beside_table("exclusions", name) for name in scored]
    lists = [pd.read_csv(path, dtype=str, keep_default_na=False) for path in files]
    blocks, folded = [], []
    if missing := missing_rows(experiment, tables):
        rows = [[need, ", ".join(names)] for need, names in missing.items()]
        blocks.append(Block("Empty rows", ["Why", "Tables"], rows, 2))
    excluded = pd.concat(lists).drop_duplicates() if lists else pd.DataFrame()
    if len(excluded):
        roots = [
            root.expanduser().resolve() for own in plan.settings.datasets.values() for root in own
        ]
        for root in roots:
            excluded["reason"] = excluded["reason"].str.replace(str(root), root.name)
        unit = excluded["start_s"].map(lambda start: "windows" if start else "recordings")
        counts = excluded.assign(unit=unit).value_counts(["modality", "task", "reason", "unit"])
        rows = [[*key, str(count)] for key, count in counts.head(_LISTED_EXCLUSIONS).items()]
        blocks.append(Block("Unscored", ["Modality", "Task", "Reason", "Unit", "Count"], rows, 4))
        listed = excluded.head(_LISTED_EXCLUSIONS)
        heading = f"The first {len(listed)} of {len(excluded)}"
        folded.append(Block(heading, list(listed), listed.to_numpy().tolist(), len(listed.columns)))
    lead = "" if blocks else "Every row was run, and no window or recording was excluded."
    return Section(
        "exclusions", "Exclusions", "What is missing, and why", lead, blocks, folded=folded
    )


def _provenance(plan: Plan) -> Section:
    installed = {d.name.lower(): d.version for d in distributions()}
    rows = [["commit", _commit()], ["python", platform.python_version()]]
    rows += [[name, installed.get(name, "not installed")] for name in _PACKAGES]
    settings = yaml.safe_dump(
        _without_paths(plan.settings.model_dump()), sort_keys=False, allow_unicode=True
    )
    block = Block("", ["Software", "Version"], rows, 2)
    return Section(
        "provenance", "Provenance", "Versions and settings", blocks=[block], code=settings
    )


def _commit() -> str:
    if not (workflow_folder() / ".git").exists() or not shutil.which("git"):
        return "unknown: not run from a git checkout"
    command = [
        "git",
        "-C",
        str(workflow_folder()),
        "describe",
        "--always",
        "--dirty",
        "--abbrev=12",
    ]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_without_paths(part) for part in value]
    return value.name if isinstance(value, Path) else value


if __name__ == "__main__":
    run(report)
