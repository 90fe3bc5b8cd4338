"""The vocabulary that all stages share."""

from typing import Literal

Dataset = Literal["physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamps", "vipl", "v4v", "buaa"]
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


def sensors_of(modality: str) -> list[str]:
    return modality.split("+")


def readout_of(output: Output) -> str:
    return "wave" if output in SIGNAL_OF_WAVE else "direct"


def medium_of(modality: str) -> str:
    """`video` or `radar`. The two have their own recordings, and so their own references."""
    return "radar" if modality == "mmwave" else "video"
