"""What a reader must know to trust a table."""

from collections.abc import Sequence

import pandas as pd

from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.feasibility import PlannedRow
from vitalflow.experiment.tables import Table
from vitalflow.reporting.accuracy import modality_title
from vitalflow.scoring.fused_scores import FUSED
from vitalflow.scoring.metrics import SOUND_SUBJECTS
from vitalflow.steps.tables.rows import ScoredRow

_SOURCE_TITLES = {
    "pulse": "the contact pulse wave",
    "ecg": "the ECG",
    "default_detector": "NeuroKit2's default detector on the ECG at 20 Hz",
    "breath": "the breathing wave",
    "device_hr": "the device's heart rate",
    "device_rr": "the device's breathing rate",
}
_NAMED_RECORDINGS = 3


def simulation_note(experiment: Experiment) -> str:
    simulation, detail = experiment.settings.simulation, ""
    if simulation.datasets:
        control = "" if simulation.pulse_visible else ", pulse removed"
        subjects = sum(map(simulation.subject_count, simulation.datasets))
        detail = (
            f" ({simulation.preset} preset{control}; {subjects} subjects; "
            f"{simulation.duration_s:g} s recordings, {simulation.recordings} per subject; "
            f"{simulation.frame_width}×{simulation.frame_height} video)"
        )
    return f"Simulated data{detail}. These numbers say nothing about accuracy on real recordings."


def accuracy_notes(experiment: Experiment, name: str, rows: Sequence[ScoredRow]) -> list[str]:
    table = experiment.tables[name]
    run = [row for row in rows if row.scores is not None]
    if not run:
        return []
    notes = [_protocol(experiment, table, run), *_recipes(experiment, run)]
    if guessed := sorted({c for row in run for c in row.approximate if c in table.group_by}):
        notes.append(f"Radar clips do not record {' or '.join(guessed)}: those are approximate.")
    for dataset in sorted({row.planned.test_set for row in run}):
        if count := len(experiment.inventories[dataset].problems):
            notes.append(f"Problems in the {dataset} folder: {count}. See vitalflow check.")
    return notes


def reading_note(table: Table, cells: pd.DataFrame) -> list[str]:
    seeds = cells["seeds"].max()
    if not seeds > 0:
        return []
    parts = [f"Values are means over {seeds} seeds, ± their SD."] if seeds > 1 else []
    if cells["ci_low"].notna().any():
        parts.append("Brackets hold a 95 % interval over subjects.")
    if "mae_gain" in table.metrics:
        control = "that of the row it is against" if cells["against"].any() else "the constant's"
        parts.append(f"Gain is how much lower the MAE is than {control}, paired by window.")
    if (cells["coverage"] < 1).any():
        parts.append("Unanswered windows are scored as the constant.")
    if (fewest := cells["subjects"][cells["subjects"] > 0].min()) < SOUND_SUBJECTS:
        parts.append(
            f"Some values rest on {_count(fewest, 'subject')}: too few for a sound interval, "
            f"which needs {SOUND_SUBJECTS}."
        )
    if cells["published"].notna().any():
        parts.append("The paper's values come from other windows, read-outs and perhaps splits.")
    return [" ".join(parts)] if parts else []


def exclusion_notes(name: str, exclusions: pd.DataFrame) -> list[str]:
    if exclusions.empty:
        return []
    whole = exclusions["start_s"].isna()
    by_reason = exclusions[~whole]["reason"].value_counts()
    parts = [f"{_count(windows, 'window')} ({reason})" for reason, windows in by_reason.items()]
    if recordings := exclusions[whole]["recording"].unique().tolist():
        named = recordings[:_NAMED_RECORDINGS] + ["..."] * (len(recordings) > _NAMED_RECORDINGS)
        parts.append(f"{_count(len(recordings), 'whole recording')} ({', '.join(named)})")
    return [f"Unscored: {'; '.join(parts)}. exclusions/{name}.csv lists each, with its reason."]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _protocol(experiment: Experiment, table: Table, rows: Sequence[ScoredRow]) -> str:
    protocol = experiment.protocol(table)
    windows = ", ".join(protocol.describe(task) for task in table.tasks)
    readout = ", read as rPPG-Toolbox does" if protocol.readout == "toolbox" else ""
    modalities: dict[str, dict[str, None]] = {}
    for row in rows:
        assert row.scores is not None
        if table.kind == "fusion" and row.planned.declared.method in (FUSED, "constant"):
            continue
        for source in row.scores["reference_source"].unique():
            modalities.setdefault(source, {})[modality_title(row.planned.declared.modality)] = None
    references = "; ".join(f"{_SOURCE_TITLES[s]} for {', '.join(m)}" for s, m in modalities.items())
    tested = dict.fromkeys(_tested(experiment, row.planned) for row in rows)
    text = (
        f"Protocol {experiment.protocol_name(table)}: {windows}{readout}, on "
        f"{' or '.join(tested)}. Reference: {references or 'none'}."
    )
    for condition, levels in table.without.items():
        text += f" Recordings whose {condition} is {' or '.join(levels)} are not part of it."
    warning = " DIAGNOSTIC: weights may be scored on subjects that they trained on."
    return text + (warning if protocol.diagnostic else "")


def _tested(experiment: Experiment, row: PlannedRow) -> str:
    source = experiment.source(row.train_set)
    if source is None or row.test_set not in source.datasets:
        return "all subjects of the test set"
    if source.division == "folds":
        return f"{experiment.settings.folds} folds of subjects, pooled"
    return "the test subjects of 80/10/10 splits"


def _recipes(experiment: Experiment, rows: Sequence[ScoredRow]) -> list[str]:
    declared = {(row.planned.declared.method, row.planned.declared.variant) for row in rows}
    recipes = {key: experiment.recipe(*key) for key in sorted(declared) if key[0] != FUSED}
    notes, changes = [], experiment.settings.recipes
    sizes = [recipe.describe_size() for recipe in recipes.values() if recipe.training]
    if experiment.settings.reduced and sizes:
        notes.append(
            f"Networks are reduced, not the papers' sizes: {'; '.join(dict.fromkeys(sizes))}."
        )
    changed = {
        r.title
        for (name, _), r in recipes.items()
        if name in changes or ("all" in changes and r.training)
    }
    if changed:
        notes.append(f"The settings change the recipes of: {', '.join(sorted(changed))}.")
    if rebuilt := {recipe.title for recipe in recipes.values() if recipe.reconstructed}:
        notes.append(f"Written without a reference implementation: {', '.join(sorted(rebuilt))}.")
    return notes
