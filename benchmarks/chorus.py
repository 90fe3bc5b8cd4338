"""Chorus against full-size PhysNet, from a prepared recording to its prediction."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.measuring import Row, in_turns
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.chorus.fixed import estimate
from vitalflow.prepared import Prepared, write_about
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.training.hardware import Hardware
from vitalflow.training.inference import predict
from vitalflow.training.model import Model
from vitalflow.training.settings import ComputeSettings

_DURATION_S = 30


def measure() -> list[Row]:
    torch.set_num_threads(1)
    with TemporaryDirectory() as scratch:
        kinds = {"RGB": "rgb", "NIR": "nir", "phase cube": "mmwave", "physdrive cube": "mmwave"}
        recordings = {
            name: noise_recording(Path(scratch) / name, modality, _DURATION_S)
            for name, modality in kinds.items()
        }
        radar = recordings["phase cube"]
        write_about(radar.folder, radar.rate_hz, radar.frames, cube="phase")
        recordings["phase cube"] = Prepared(radar.folder)
        physnet = Model(load_recipes()["physnet"]["default"], "rgb")
        physnet.place(Hardware.choose(ComputeSettings(device="cpu")))
        works = [partial(estimate, recording) for recording in recordings.values()]
        *ours_s, physnet_s = in_turns([*works, partial(predict, physnet, recordings["RGB"])], 3)
    baseline = f"CPU time ÷ PhysNet on RGB ({physnet.hardware}, {physnet_s:.2f} s)"
    return [
        Row(f"Chorus, 30 s of {name}", baseline, seconds / physnet_s, "≤ 0.2")
        for name, seconds in zip(recordings, ours_s, strict=True)
    ]
