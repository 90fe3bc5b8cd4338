"""MMPD and mini-MMPD: one MAT file per recording, with its frames, pulse and conditions."""

import re
from collections.abc import Sequence
from pathlib import Path

from vitalflow.datasets.labels import reported, without_faults
from vitalflow.datasets.matfile import read_notes, read_vector
from vitalflow.datasets.recording import MatVideo, Problem, Recording, Scan
from vitalflow.datasets.search import Search
from vitalflow.datasets.walk import plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "MMPD"
STRATA = ("skin_type", "sex")
DEVICE_RATE_IS_REFERENCE = False

_RATE_HZ = 30.0
# The trials under each light: stationary, rotation, talking, walking, and after exercise.
_TRIALS = {
    "led_low": (0, 1, 2, 3, 14),
    "led_high": (4, 5, 6, 7, 13),
    "incandescent": (8, 9, 10, 11, 12),
    "natural": (16, 17, 18, 19, 15),
}
_MOTIONS = ("stationary", "rotation", "talking", "walking", "stationary")
_CONDITIONS_OF_TRIAL = {
    trial: {"light": light, "motion": _MOTIONS[at], "exercise": "after" if at == 4 else "rest"}
    for light, trials in _TRIALS.items()
    for at, trial in enumerate(trials)
}
# For each variable, its condition and what its values mean.
_NOTES = {
    "light": (
        "light",
        {
            "led-low": "led_low",
            "led-high": "led_high",
            "incandescent": "incandescent",
            "nature": "natural",
        },
    ),
    "motion": (
        "motion",
        {motion: motion for motion in _MOTIONS}
        # Older copies call walking "Watching Videos".
        | {"stationary (after exercise)": "stationary", "watching videos": "walking"},
    ),
    "exercise": ("exercise", {"true": "after", "false": "rest"}),
    "gender": ("sex", {"male": "male", "female": "female"}),
    "skin_color": ("skin_type", {kind: kind for kind in "123456"}),
}


def scan(roots: Sequence[Path]) -> Scan:
    search = Search(roots)
    finds = search.new_finds()
    for folder in search.folders():
        for file in folder.files:
            if match := re.fullmatch(r"p([0-9]+)_([0-9]+)\.mat", plain_name(file)):
                finds.add(f"p{int(match[1])}_{int(match[2])}", "mat", file)
    found = []
    for name, files in finds.items():
        subject, trial = name[1:].split("_")
        conditions = _CONDITIONS_OF_TRIAL.get(int(trial), {}) | _noted(files["mat"], search)
        video = MatVideo(files["mat"], ("video",), _RATE_HZ)
        found.append(
            Recording("mmpd", name, f"subject{subject}", conditions, {"rgb": video}, files)
        )
    return search.finish(found, "files like subject1/p1_0.mat")


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    path = recording.label_files["mat"]
    with reported(path, problems):
        return {"pulse": Wave(without_faults("pulse", read_vector(path, "GT_ppg")), _RATE_HZ)}
    return {}


def _noted(path: Path, search: Search) -> dict[str, str]:
    """What this file says. It is not always what the subject's other files say."""
    conditions = {}
    with reported(path, search.problems):
        for variable, value in read_notes(path, _NOTES).items():
            condition, meanings = _NOTES[variable]
            if meaning := meanings.get(str(value).strip().lower().removesuffix(".0")):
                conditions[condition] = meaning
            else:
                search.report(path, f"its {variable} is {value!r}, which MMPD does not define")
    return conditions
