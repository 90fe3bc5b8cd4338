"""Draws one figure, or says what it needs."""

import pandas as pd
from matplotlib.figure import Figure

from vitalflow.experiment.figures import figure_inputs
from vitalflow.experiment.jobs import Job
from vitalflow.reporting import hiba_figures
from vitalflow.reporting.figures import message, signals_figure, stmap_figure
from vitalflow.reporting.plots import example_waves
from vitalflow.scoring.files import read_frame
from vitalflow.signals.reference_files import read_references
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.steps.tables.fusion import fusion_coverage
from vitalflow.steps.waves import median_example
from vitalflow.storage import atomic_path
from vitalflow.video.stmap import face_box, make_stmap, skin_mask

_MAP_FRAMES = 256
_ANCHORS_BPM = {"hiba_figure3": 76, "hiba_figure8": 75}


def figure(context: Context, figure: str) -> None:
    inputs = figure_inputs(context.plan, figure)
    drawn = (
        message(f"This figure {inputs.missing}.")
        if inputs.missing
        else _draw(context, figure, inputs.jobs)
    )
    for kind in ("png", "pdf"):
        with atomic_path(context.output.with_suffix(f".{kind}")) as partial:
            drawn.savefig(partial, format=kind, dpi=150)


def _draw(context: Context, figure: str, jobs: dict[str, list[Job]]) -> Figure:
    simulated = context.experiment.simulated
    if figure == "figure2":
        files = dict.fromkeys(job.output for own in jobs.values() for job in own)
        # A segment with radar is among both its subject's references, and counts once.
        recordings = {name: own for path in files for name, own in read_references(path)[0].items()}
        return signals_figure(recordings.values(), simulated)
    if figure == "fusion_coverage":
        return fusion_coverage(context.plan, "fusion") or message("No window has a confidence.")
    if figure == "figure3":
        return _stmap(context, list(jobs))
    if figure == "hiba_figure7":
        examples = [example for name in jobs for example in median_example(name, jobs[name])]
        return example_waves(examples, simulated) if examples else message("No wave was scored.")
    if figure == "hiba_figure5":
        curves = {name: job.output.with_suffix(".curve.parquet") for name, (job,) in jobs.items()}
        return hiba_figures.compactness_figure(
            {n: read_frame(curves[n])[0] for n in curves}, simulated
        )
    if figure in _ANCHORS_BPM:
        embeddings = {name: read_frame(job.output)[0] for name, (job,) in jobs.items()}
        return hiba_figures.correlation_figure(embeddings, _ANCHORS_BPM[figure], simulated)
    heart = {name: _heart_windows(job) for name, (job,) in jobs.items()}
    if figure == "hiba_figure1":
        return hiba_figures.imbalance_figure(heart, simulated)
    training = {
        name: pd.concat(_heart_windows(own) for own in job.upstream[1:] if own.step == "windows")
        for name, (job,) in jobs.items()
    }
    direct = {name: own[own["readout"] == "direct"] for name, own in heart.items()}
    return hiba_figures.density_figure(training, direct, simulated)


def _heart_windows(job: Job) -> pd.DataFrame:
    return read_frame(job.output)[0].query("task == 'hr' and exclusion == ''")


def _stmap(context: Context, subjects: list[str]) -> Figure:
    for entry in entries(context, "physdrive", "rgb", subjects):
        if (recording := entry.prepared) and "crops" in recording:
            frame = int(recording["valid"].argmax())
            crop, landmarks = recording["crops"][frame], recording["landmarks"][frame]
            stmap = make_stmap(recording, "physdrive_4x4")[frame : frame + _MAP_FRAMES]
            parts = crop, landmarks, face_box(landmarks), skin_mask(crop), stmap
            return stmap_figure(*parts, context.experiment.simulated)
    return message("This figure needs RGB video of physdrive.")


if __name__ == "__main__":
    run(figure)
