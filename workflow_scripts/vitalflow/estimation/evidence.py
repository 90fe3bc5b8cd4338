"""What a recording itself shows of a pulse and of breathing, whichever method is asked.

A network draws a clean pulse on a photograph, and a rate head gives a rate for anything. So no
method is judged by its own output. Its rates count as far as these plain readings bear them out.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.loading import estimate_with
from vitalflow.names import TASK_OF_OUTPUT, Output, Task
from vitalflow.prepared import Prepared
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.windows import grid

WINDOW_S = 10.0
DEFAULT_METHOD = {"rgb": "pos", "nir": "green", "mmwave": "radar-phase"}
_BREATH_SPAN_S = 30.0


@dataclass(frozen=True)
class Evidence:
    # `rgb`, `nir`, or the radar cube's recipe. Each has its own calibration.
    source: str
    # On the grid of windows. Their `confidence` is how clear the rhythm is.
    rates: dict[Task, Rates]
    waves: dict[Output, Wave]
    # The windows whose pulse is a flickering light.
    flicker: np.ndarray


def sensor_of(recording: Prepared) -> str:
    return "mmwave" if "cube" in recording else "nir" if recording.about["grey"] else "rgb"


@cache
def default_recipe(sensor: str) -> Recipe:
    return load_recipes()[DEFAULT_METHOD[sensor]]["default"]


def gather(recording: Prepared) -> Evidence:
    sensor = sensor_of(recording)
    prediction = estimate_with(default_recipe(sensor), recording)
    if sensor == "mmwave":
        from vitalflow.estimation.echo import chest_waves

        rates = on_windows(prediction, recording.duration_s)
        no_flicker = np.zeros(len(rates["hr"].bpm), bool)
        return Evidence(recording.about["cube"], rates, chest_waves(recording), no_flicker)

    from vitalflow.estimation.chest import chest_rise
    from vitalflow.estimation.flicker import flickers

    prediction["breath_wave"] = chest_rise(recording)
    rates = on_windows(prediction, recording.duration_s)
    return Evidence(sensor, rates, waves_of(prediction), flickers(recording, rates["hr"]))


def waves_of(prediction: Prediction) -> dict[Output, Wave]:
    return {output: wave for output, wave in prediction.items() if isinstance(wave, Wave)}


def on_windows(prediction: Prediction, duration_s: float) -> dict[Task, Rates]:
    """A rate head is preferred to a wave, as in the tables."""
    start_s, end_s = grid(duration_s, WINDOW_S)
    span_s = min(_BREATH_SPAN_S, duration_s)
    around_s = np.clip(start_s + (WINDOW_S - span_s) / 2, 0, duration_s - span_s)
    rates: dict[Task, Rates] = {}
    for output, wave in waves_of(prediction).items():
        task = TASK_OF_OUTPUT[output]
        spans_s = (around_s, around_s + span_s) if task == "rr" else (start_s, end_s)
        rates.setdefault(task, read_rates(wave, output, *spans_s))
    for output, series in prediction.items():
        if isinstance(series, Rates):
            rates[TASK_OF_OUTPUT[output]] = average_rates(series, start_s, end_s)
    return rates
