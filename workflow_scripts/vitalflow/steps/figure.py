"""Draws one of PhysDrive's figures."""

from matplotlib.figure import Figure

from vitalflow.reporting.figures import message, signals_figure, stmap_figure
from vitalflow.signals.reference_files import read_references
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.storage import atomic_path
from vitalflow.video.stmap import face_box, make_stmap, skin_mask

_MAP_FRAMES = 256


def figure(context: Context, figure: str) -> None:
    drawn = message("This figure needs the dataset physdrive.")
    if "physdrive" in context.experiment.inventories:
        drawn = _signals(context) if figure == "figure2" else _stmap(context)
    for kind in ("png", "pdf"):
        with atomic_path(context.output.with_suffix(f".{kind}")) as partial:
            drawn.savefig(partial, format=kind, dpi=150)


def _signals(context: Context) -> Figure:
    recordings = {}
    for job in context.plan.figure("figure2").upstream:
        # A segment with radar is among both its subject's references, and counts once.
        recordings |= read_references(job.output)[0]
    return signals_figure(recordings.values(), context.experiment.simulated)


def _stmap(context: Context) -> Figure:
    for entry in entries(context, "physdrive", "rgb", context.plan.pictured_subjects()):
        if (recording := entry.prepared) and "crops" in recording:
            frame = int(recording["valid"].argmax())
            crop, landmarks = recording["crops"][frame], recording["landmarks"][frame]
            stmap = make_stmap(recording, "physdrive_4x4")[frame : frame + _MAP_FRAMES]
            parts = crop, landmarks, face_box(landmarks), skin_mask(crop), stmap
            return stmap_figure(*parts, context.experiment.simulated)
    return message("This figure needs RGB video of physdrive.")


if __name__ == "__main__":
    run(figure)
