"""Radar clips of ten drivers, and settings that train one network on them."""

from pathlib import Path

from vitalflow.simulation.layouts.physdrive import scenes, write_clips
from vitalflow.simulation.roster import roster
from vitalflow.simulation.settings import SimulationSettings

_RUN = "vitanet/default/mmwave/physdrive/seed0"
CHECKPOINT = Path(f"results/paper/models/{_RUN}.safetensors")
TRAINING_LOG = Path(f"results/paper/logs/models/{_RUN}.log")


def write_download(root):
    simulation = SimulationSettings(recordings=1, duration_s=12, radar_loops=8)
    for person in roster("physdrive", 10):
        (scene,) = scenes(person, simulation).values()
        write_clips(scene, root / person.name, f"{person.name}_0", simulation.radar_loops)
    return root


def settings(download, steps=2, **compute):
    return {
        "datasets": {"physdrive": download},
        "methods": ["radar-phase", "vitanet"],
        "seeds": 1,
        "reduced": True,
        "compute": {"threads": 1, **compute},
        "recipes": {"all": {"training": {"steps": steps, "batch_size": 2}}},
    }


def training_log(folder):
    log = folder / TRAINING_LOG
    return log.read_text() if log.exists() else ""
