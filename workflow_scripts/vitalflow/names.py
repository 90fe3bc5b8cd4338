"""The vocabulary that all stages share."""

import re
from hashlib import sha256
from typing import Final, Literal

PublicDataset = Literal[
    "physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamps", "vipl", "v4v", "buaa"
]
# The user's own recordings, listed in a sheet.
MANIFEST: Final = "manifest"
Dataset = Literal[PublicDataset, "manifest"]
Sensor = Literal["rgb", "nir", "mmwave"]
Modality = Literal["rgb", "nir", "mmwave", "rgb+mmwave"]
Task = Literal["hr", "rr"]
Metric = Literal["mae", "rmse", "sd", "mape", "pearson", "mae_gain", "snr_db", "wave_correlation"]

# Contact signals: three waves, then the values that a device reports.
Signal = Literal["pulse", "ecg", "breath", "device_hr", "device_rr", "spo2"]

# What a method can give, and likewise the labels that it can train on.
Output = Literal["pulse_wave", "ecg_wave", "breath_wave", "hr_bpm", "rr_bpm"]

SENSORS: tuple[Sensor, ...] = ("rgb", "nir", "mmwave")
TASKS: tuple[Task, ...] = ("hr", "rr")
# The rates that are looked for.
BAND_BPM: dict[Task, tuple[float, float]] = {"hr": (36.0, 198.0), "rr": (6.0, 36.0)}
TASK_OF_OUTPUT: dict[Output, Task] = {
    "pulse_wave": "hr",
    "ecg_wave": "hr",
    "breath_wave": "rr",
    "hr_bpm": "hr",
    "rr_bpm": "rr",
}
SIGNAL_OF_WAVE: dict[Output, Signal] = {
    "pulse_wave": "pulse",
    "ecg_wave": "ecg",
    "breath_wave": "breath",
}


def file_name(text: str) -> str:
    """Safe in a path and a wildcard, and different for each text. A plain name stays as it is."""
    words = "-".join(re.findall(r"\w+", text, re.ASCII))[:60]
    if words and words == text:
        return text
    return f"{words or 'x'}-{sha256(text.encode()).hexdigest()[:8]}"


def sensors_of(modality: str) -> list[str]:
    return modality.split("+")


def readout_of(output: Output) -> str:
    return "wave" if output in SIGNAL_OF_WAVE else "direct"


def medium_of(modality: str) -> str:
    """`video` or `radar`. The two have their own recordings, and so their own references."""
    return "radar" if modality == "mmwave" else "video"
