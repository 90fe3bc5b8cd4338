"""Draws one subject's crops. The sheets show faces, so they are kept out of the report."""

from vitalflow.reporting.figures import contact_sheet_figure, message
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.storage import atomic_path


def contact_sheet(context: Context, dataset: str, camera: str, subject: str) -> None:
    recordings = {
        entry.recording_id: entry.prepared
        for entry in entries(
            context, dataset, camera, [context.plan.subject_named(dataset, subject)]
        )
        if entry.prepared and "crops" in entry.prepared
    }
    figure = message(f"{subject} has no tracked video.")
    if recordings:
        figure = contact_sheet_figure(recordings, context.experiment.simulated)
    with atomic_path(context.output) as partial:
        figure.savefig(partial, format="jpg", dpi=130)


if __name__ == "__main__":
    run(contact_sheet)
