import numpy as np
import torch

from vitalflow.experiment.configuration import load_recipes
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.training.inference import predict
from vitalflow.training.model import Model


def test_a_networks_confidence_stays_with_its_rates_where_the_subject_is_seen(tmp_path):
    recording = noise_recording(tmp_path, "rgb", duration_s=3 * 256 / 30)
    np.save(recording.folder / "valid.npy", np.arange(recording.frames) < 2 * 256)
    model = Model(load_recipes(reduced=True)["rhythmnet"]["default"], "rgb")
    model.network.register_forward_hook(
        lambda _, maps, outputs: outputs | {"hr_confidence": torch.full((len(maps[0]),), 0.75)}
    )
    prediction = predict(model, recording)
    assert prediction["hr_bpm"].confidence.tolist() == [0.75, 0.75, 0]
    assert prediction["rr_bpm"].confidence is None
