"""Measures one network at its paper's size."""

from pathlib import Path
from tempfile import TemporaryDirectory

from vitalflow.experiment.configuration import load_recipes
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.steps.job import Context, run
from vitalflow.storage import write_json
from vitalflow.training.cost import measure_cost
from vitalflow.training.hardware import Hardware


def cost(context: Context, method: str, variant: str, modality: str) -> None:
    recipe = load_recipes(method_files=context.settings.method_files)[method][variant]
    hardware = Hardware.choose(context.settings.compute)
    with TemporaryDirectory() as scratch:
        recording = noise_recording(Path(scratch), modality)
        write_json(context.output, measure_cost(recipe, modality, recording, hardware))


if __name__ == "__main__":
    run(cost)
