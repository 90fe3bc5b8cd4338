"""Makes one kind of STMap from one subject's stored crops."""

import numpy as np

from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.video.stmap import make_stmap


def stmap(context: Context, stmap: str, dataset: str, camera: str, subject: str) -> None:
    context.output.mkdir(parents=True, exist_ok=True)
    subjects = context.plan.subjects(
        dataset, camera, context.experiment.inventories[dataset].members(subject)
    )
    for entry in entries(context, dataset, camera, subjects):
        # A ready-made map stands in for every kind.
        if entry.prepared and "stmap" not in entry.prepared:
            folder = context.output / entry.recording.name
            folder.mkdir(exist_ok=True)
            np.save(folder / "stmap.npy", make_stmap(entry.prepared, stmap))


if __name__ == "__main__":
    run(stmap)
