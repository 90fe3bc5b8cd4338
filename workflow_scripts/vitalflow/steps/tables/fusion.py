"""The rows of a fusion table, and their errors against coverage."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.figure import Figure

from vitalflow.experiment.feasibility import PlannedRow
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.tables import Row
from vitalflow.names import Task, readout_of, sensors_of
from vitalflow.reporting.accuracy import modality_title
from vitalflow.reporting.coverage import coverage_figure
from vitalflow.scoring.cells import with_baseline
from vitalflow.scoring.fused_scores import FUSED, sensor_subsets
from vitalflow.scoring.fusion import TOLERANCE_BPM
from vitalflow.scoring.scores import chosen_output
from vitalflow.steps.tables.rows import ScoredRow, as_declared, read_fresh, row_label


def fusion_note(tasks: Sequence[Task]) -> str:
    limits = " and ".join(f"{TOLERANCE_BPM[task]:g} bpm for {task.upper()}" for task in tasks)
    return (
        f"Each method's chance of being within {limits} is fitted to its confidence on the "
        "validation subjects. Fusion is the median of the posterior, with the training subjects' "
        "rates as its prior. Rows with fewer sensors are the same rule once the others drop out."
    )


def fusion_rows(plan: Plan, table: str) -> Iterator[ScoredRow]:
    """The constant, each subset of sensors fused, and each member as it is.

    The fullest fusion is paired with the constant, and every other row with that fusion.
    """
    declared, members = plan.experiment.tables[table], planned_rows(plan.experiment, table)
    files = [read_fresh(job) for job in plan.fusions(table)]
    everything = pd.concat([frame for frame, _ in files], ignore_index=True) if files else None
    seeds = tuple(job.wildcards["seed"] for job in plan.fusions(table))
    subsets = sensor_subsets(row.declared.modality for row in members)
    present = sensor_subsets(row.declared.modality for row in members if row.seeds) or subsets
    listed = [entry for _, about in files for entry in about["excluded_recordings"]]
    for task in declared.tasks if members else ():
        rows = [(_combined("constant", present[0], declared.test_set), "Constant", "direct", -1)]
        rows += [
            (_combined(FUSED, own, declared.test_set), "Fusion", "direct", -1) for own in subsets
        ]
        for place, member in enumerate(members):
            recipe = plan.experiment.recipe(member.declared.method, member.declared.variant)
            output = chosen_output(recipe.outputs, task, member.declared.readout)
            label = row_label(recipe, member.declared, task)
            rows.append((member, label, readout_of(output) if output else "", place))
        controls: list[tuple[str, pd.DataFrame]] = []
        for place, (row, label, readout, member_place) in enumerate(rows):
            scores = _of_row(everything, row, task, member_place)
            if scores is None:
                if readout and (note := _need(row, members)):
                    empty = PlannedRow(row.declared, row.train_set, row.test_set, note=note)
                    yield ScoredRow(place, empty, label, task, readout, None)
                continue
            scores = as_declared(plan, table, row.test_set, scores)
            against, baseline = controls[-1] if controls else ("", scores)
            if len(controls) < 2:
                sensors = modality_title(row.declared.modality)
                controls.append((f"Fusion of {sensors}" if controls else "", scores))
            yield ScoredRow(
                place,
                PlannedRow(row.declared, row.train_set, row.test_set, seeds, row.note),
                label,
                task,
                readout,
                with_baseline(scores, baseline),
                [*{e["recording"]: e for e in listed if e["task"] == task}.values()],
                files[0][1]["approximate"],
                against,
            )


def _combined(method: str, sensors: str, dataset: str) -> PlannedRow:
    # No declaration can name these sensors as a modality, so they are not validated as one.
    return PlannedRow(Row(method=method).model_copy(update={"modality": sensors}), dataset, dataset)


def _of_row(
    scores: pd.DataFrame | None, row: PlannedRow, task: Task, member: int
) -> pd.DataFrame | None:
    if scores is None:
        return None
    run = row.declared
    own = (scores["task"] == task) & (scores["member"] == member) & (scores["method"] == run.method)
    if run.method == FUSED:
        own &= scores["modality"] == run.modality
    return scores[own] if own.any() else None


def _need(row: PlannedRow, members: Sequence[PlannedRow]) -> str:
    """Why the row has no scores. Nothing, if its methods merely do not give this rate."""
    if row in members:
        return row.note or "no window is left"
    sensors = set(sensors_of(row.declared.modality))
    absent = (m for m in members if not m.seeds and set(sensors_of(m.declared.modality)) <= sensors)
    return next((member.note for member in absent), "")


def fusion_coverage(plan: Plan, table: str) -> Figure | None:
    """None if no row has scored windows with a confidence."""
    curves: dict[tuple[str, str], dict[str, pd.DataFrame]] = {}
    for row in fusion_rows(plan, table):
        if row.scores is not None:
            scored, run = row.scores[row.scores["exclusion"] == ""], row.planned.declared
            if scored["confidence"].notna().any():
                sensors, fused = modality_title(run.modality), run.method == FUSED
                title = (
                    "Fused, by calibrated confidence"
                    if fused
                    else "Each method, by its own confidence"
                )
                name = sensors if fused else f"{sensors} · {row.label}"
                curves.setdefault((row.task, title), {})[name] = scored
    return coverage_figure(curves, plan.experiment.simulated) if curves else None
