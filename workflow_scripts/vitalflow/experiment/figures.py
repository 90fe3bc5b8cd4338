"""Which jobs each figure is drawn from."""

from dataclasses import dataclass, field

from vitalflow.experiment.feasibility import PlannedRow, planned_row
from vitalflow.experiment.fusion_plan import FusionPlan
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.tables import Row
from vitalflow.names import SENSORS, Dataset

_HIBA_DATASETS = ("vipl", "v4v", "buaa", "pure", "ubfc")
_PROTOCOL = "recording"

# For each line or panel: its name, and the method, variant, training set and test set behind it.
_RUNS: dict[str, dict[str, tuple[str, str, str, Dataset]]] = {
    "hiba_figure3": {
        "Trained on VIPL-HR": ("baseline", "default", "vipl-folds", "vipl"),
        "With V4V at 76 and 87–90 bpm": ("baseline", "default", "vipl-spurious", "vipl"),
    },
    "hiba_figure4": {
        "VIPL-HR": ("baseline", "default", "without-vipl", "vipl"),
        "V4V": ("baseline", "default", "without-v4v", "v4v"),
    },
    "hiba_figure5": {
        "Baseline": ("hiba", "watch-only", "vipl-folds", "vipl"),
        "rPPG-HiBa": ("hiba", "default", "vipl-folds", "vipl"),
    },
    "hiba_figure7": {
        "UBFC": ("hiba", "default", "without-ubfc", "ubfc"),
        "BUAA": ("hiba", "default", "without-buaa", "buaa"),
        "PURE": ("hiba", "default", "without-pure", "pure"),
    },
    "hiba_figure8": {
        "Baseline": ("baseline", "default", "without-vipl", "vipl"),
        "rPPG-HiBa": ("hiba", "default", "without-vipl", "vipl"),
    },
}


@dataclass(frozen=True)
class FigureInputs:
    jobs: dict[str, list[Job]] = field(default_factory=dict)
    # Why the figure cannot be drawn.
    missing: str = ""


def figure_inputs(plan: FusionPlan, figure: str) -> FigureInputs:
    present = plan.experiment.inventories
    if figure in _RUNS:
        return _of_runs(plan, figure)
    if figure == "fusion_coverage":
        fused = plan.fusions("fusion")
        notes = [row.note for row in planned_rows(plan.experiment, "fusion")]
        return FigureInputs({"fusion": fused}, "" if fused else [*notes, "needs a method"][0])
    if figure == "hiba_figure1":
        datasets = [name for name in _HIBA_DATASETS if name in present]
        windows = {name: [plan.windows(name, "rgb", _PROTOCOL, "auto")] for name in datasets}
        return FigureInputs(windows, "" if windows else f"needs one of {', '.join(_HIBA_DATASETS)}")
    if "physdrive" not in present:
        return FigureInputs(missing="needs the dataset physdrive")
    if figure == "figure2":
        subjects = {sensor: plan.subjects("physdrive", sensor) for sensor in SENSORS}
        return FigureInputs({s: plan.references("physdrive", s, subjects[s]) for s in SENSORS})
    # The one driver who agreed to be shown, if present.
    filmed = plan.subjects("physdrive", "rgb")
    shown = ["AMH1"] if "AMH1" in filmed else filmed[:1]
    jobs = {name: plan.sensed("physdrive", "rgb", [name]) for name in shown}
    return FigureInputs(jobs, "" if jobs else "needs RGB video of physdrive")


def _of_runs(plan: FusionPlan, figure: str) -> FigureInputs:
    jobs = {}
    for name, (method, variant, train_set, test_set) in _RUNS[figure].items():
        wanted = PlannedRow(Row(method=method, variant=variant), train_set, test_set)
        row = planned_row(plan.experiment, wanted, diagnostic=False)
        if not row.seeds:
            return FigureInputs(missing=row.note)
        run = method, variant, "rgb", train_set, row.seeds[0]
        if figure == "hiba_figure5":
            jobs[name] = [plan.train(*run)]
        elif figure in ("hiba_figure3", "hiba_figure8"):
            jobs[name] = [plan.embed(*run, test_set)]
        else:
            jobs[name] = [plan.score(test_set, _PROTOCOL, "auto", *run)]
    return FigureInputs(jobs)
