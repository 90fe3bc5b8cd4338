"""The classical radar method on simulated captures, by preset and cube.

Run it with `python -m benchmarks.radar_accuracy`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

from benchmarks.measuring import Row
from vitalflow.datasets.recording import RadarCapture
from vitalflow.methods.classical.radar_phase import estimate
from vitalflow.names import TASK_OF_OUTPUT, Task
from vitalflow.prepared import Prepared
from vitalflow.radar.capture import find_parts
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import CubeRecipe, RadarSettings
from vitalflow.signals.series import Rates
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.radar import write_capture
from vitalflow.simulation.scene import Scene

# Few simulated windows reach this with no heartbeat (HR) or no driver (both).
MIN_CONFIDENCE: dict[Task, float] = {"hr": 0.3, "rr": 0.35}
_DRIVERS, _CONTROLS = 54, 18
_DURATION_S = 30.0
_HR_BPM, _RR_BPM = (50, 130), (9, 24)


def _scenes(preset: str, count: int) -> Iterator[Scene]:
    """Every 18 cover each pairing of talking, road and vehicle once."""
    for seed in range(9000, 9000 + count):
        rng = np.random.default_rng(seed)
        physiology = Physiology.draw(rng, _DURATION_S, rng.uniform(*_HR_BPM), rng.uniform(*_RR_BPM))
        yield Scene(
            physiology,
            PRESETS[preset],
            _DURATION_S,
            person_seed=seed,
            seed=seed,
            talking=bool(seed % 2),
            roughness=(0.0, 0.4, 1.0)[seed // 2 % 3],
            vehicle=seed // 6 % 3,
        )


def without_life(scene: Scene) -> Scene:
    """A load on the seat, which only the road moves."""
    preset = replace(scene.preset, breath_mm=(0, 0), head_motion=0)
    return replace(scene, preset=preset, talking=False, pulse_visible=False)


def _readings(scene: Scene) -> Iterator[tuple[str, str, Task, Rates]]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_capture(scene, folder, 16, 2**30, datetime(2026, 1, 26))
        source = RadarCapture(find_parts(folder / "adc_data_Raw_0.bin"), folder / "radar.cfg")
        for cube in get_args(CubeRecipe):
            prepare_radar(source, folder / cube, RadarSettings(cube=cube))
            for variant in ("default", "plain"):
                for output, rates in estimate(Prepared(folder / cube), variant == "plain").items():
                    assert isinstance(rates, Rates)
                    yield cube, variant, TASK_OF_OUTPUT[output], rates


def _confident(rates: Rates, task: Task) -> np.ndarray:
    return np.asarray(rates.confidence) >= MIN_CONFIDENCE[task]


def _measure_preset(preset: str) -> list[Row]:
    values: dict[tuple[str, str], list[float]] = defaultdict(list)
    for scene in _scenes(preset, _DRIVERS):
        truth = {"hr": scene.physiology.mean_hr_bpm, "rr": scene.physiology.mean_rr_bpm}
        middle = {"hr": np.mean(_HR_BPM), "rr": np.mean(_RR_BPM)}
        for cube, variant, task, rates in _readings(scene):
            true_bpm = np.array(list(map(truth[task], rates.start_s, rates.end_s, strict=True)))
            errors, name = np.abs(rates.bpm - true_bpm), task.upper()
            values[cube, f"{name} MAE, {variant}"].extend(errors)
            if variant == "default":
                confident = _confident(rates, task)
                values[cube, f"{name} MAE, constant"].extend(np.abs(middle[task] - true_bpm))
                values[cube, f"{name} MAE, confident"].extend(errors[confident])
                values[cube, f"{name} % confident"].extend(100 * confident)
    for scene in _scenes(preset, _CONTROLS):
        controls = {
            "heartless": replace(scene, pulse_visible=False),
            "lifeless": without_life(scene),
        }
        for name, control in controls.items():
            for cube, variant, task, rates in _readings(control):
                if variant == "default" and (task == "hr" or name == "lifeless"):
                    measure = f"{task.upper()} % confident, {name}"
                    values[cube, measure].extend(100 * _confident(rates, task))
    return [
        Row(f"radar-phase, simulated {preset}, {cube} cube", measure, float(np.mean(found)))
        for (cube, measure), found in sorted(values.items())
        if found
    ]


def measure() -> list[Row]:
    return [row for preset in PRESETS for row in _measure_preset(preset)]


if __name__ == "__main__":
    for row in measure():
        print(f"{row.work:<46}{row.measure:<30}{row.value:6.2f}")
