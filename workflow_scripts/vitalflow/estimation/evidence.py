"""What a recording itself shows of a pulse and of breathing, whichever method is asked.

A network draws a clean pulse on a photograph, and a rate head gives a rate for anything. So no
method is judged by its own output. Its rates count as far as two readings that need no
training bear them out.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.loading import estimate_with
from vitalflow.names import BAND_BPM, TASK_OF_OUTPUT, Output, Task
from vitalflow.prepared import Prepared
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.signals.windows import grid

WINDOW_S = 10.0
DEFAULT_METHOD = {"rgb": "pos", "nir": "green", "mmwave": "radar-phase"}
SECOND_METHOD = "chorus"
_BREATH_SPAN_S = 30.0
_EDGE_SHARE = 0.05
_recipes = cache(load_recipes)


@dataclass(frozen=True)
class Evidence:
    # `rgb`, `nir`, or the radar cube's recipe. Each has its own calibration.
    source: str
    # On the grid of windows. Their `confidence` is how clear the rhythm is.
    rates: dict[Task, Rates]
    waves: dict[Output, Wave]
    # The windows whose pulse is a flickering light.
    flicker: np.ndarray
    # Chorus's heart rates, which see through more disturbance. NaN for flicker or a still.
    second: Rates


def sensor_of(recording: Prepared) -> str:
    return "mmwave" if "cube" in recording else "nir" if recording.about["grey"] else "rgb"


def default_recipe(sensor: str) -> Recipe:
    return _recipes()[DEFAULT_METHOD[sensor]]["default"]


def second_opinion(recording: Prepared) -> Rates:
    prediction = estimate_with(_recipes()[SECOND_METHOD]["default"], recording)
    rates = on_windows(prediction, recording.duration_s)["hr"]
    # Evidence that only rises towards an end of the band, as a still picture's can, is no rhythm.
    low_bpm, high_bpm = BAND_BPM["hr"]
    inside = (rates.bpm > low_bpm * (1 + _EDGE_SHARE)) & (rates.bpm < high_bpm * (1 - _EDGE_SHARE))
    return replace(rates, bpm=np.where(inside, rates.bpm, np.nan))


def gather(recording: Prepared) -> Evidence:
    sensor = sensor_of(recording)
    prediction = estimate_with(default_recipe(sensor), recording)
    second = second_opinion(recording)
    if sensor == "mmwave":
        from vitalflow.estimation.echo import chest_waves

        rates = on_windows(prediction, recording.duration_s)
        no_flicker = np.zeros(len(rates["hr"].bpm), bool)
        return Evidence(recording.about["cube"], rates, chest_waves(recording), no_flicker, second)

    from vitalflow.estimation.chest import chest_rise
    from vitalflow.estimation.flicker import flickers
    from vitalflow.estimation.stillness import is_still

    prediction["breath_wave"] = chest_rise(recording)
    rates = on_windows(prediction, recording.duration_s)
    # Chorus and the chest's motion find the faintest rhythm. The first reading needs a clear one.
    still = is_still(recording, second)
    second = _without(second, still | flickers(recording, second))
    rates["rr"] = _without(rates["rr"], still)
    return Evidence(sensor, rates, waves_of(prediction), flickers(recording, rates["hr"]), second)


def _without(rates: Rates, windows: np.ndarray) -> Rates:
    return replace(rates, bpm=np.where(windows, np.nan, rates.bpm))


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
