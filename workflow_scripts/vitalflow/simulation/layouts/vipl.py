"""VIPL-HR: AVIs that all claim 25 fps, with their true times and an oximeter's CSV files."""

from pathlib import Path

import numpy as np
import scipy.io

from vitalflow.simulation import contact
from vitalflow.simulation.layouts import studio
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings

# By source: the webcam, the phone, and the RealSense's colour and infrared cameras.
_STUDIOS = {
    1: studio.Studio(white_balance=(0.95, 0.92, 0.95), gamma=1.0),
    2: studio.Studio(white_balance=(1.0, 0.95, 0.85), gamma=0.85),
    3: studio.Studio(white_balance=(0.85, 0.92, 0.9), gamma=1.15),
    4: studio.Studio(white_balance=(1.0, 1.0, 1.0), gamma=1.0),
}
_TRUE_HZ = {1: 25.0, 2: 30.0, 3: 21.0, 4: 30.0}
_PHONE, _INFRARED = 2, 4
_STATED_HZ, _WAVE_HZ = 25, 60
_MEDIAN_HR_BPM, _EXERCISED_HR_BPM = 77.0, 100.0
# Each scenario with one of the colour cameras. Only the phone films v8 and v9.
_TAKES = ((1, 1), (2, 3), (3, 2), (4, 1), (5, 3), (6, 1), (7, 3), (8, 2), (9, 2))
_MOVEMENT = {2: 0.8, 8: 0.4, 9: 1.0}
_LIGHTS = {4: "night", 5: "noon"}


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    """Everyone also has one infrared recording, of the still scenario."""
    colour = [kind for _, kind in studio.takes(person, settings, _TAKES)]
    return {
        f"p{person.number}_v{scenario}_source{source}": draw_scene(
            person,
            # Cameras that film the same scenario see the same heartbeats.
            scenario,
            settings,
            _EXERCISED_HR_BPM if scenario == 7 else _MEDIAN_HR_BPM,
            light=_LIGHTS.get(scenario, "cloudy"),
            talking=scenario == 3,
            roughness=_MOVEMENT.get(scenario, 0.0),
            vehicle=1,
        )
        for scenario, source in (*colour, (1, _INFRARED))
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for name, scene in scenes(person, settings).items():
        place = folder.joinpath("data", *name.split("_"))
        _write_video(scene, int(name[-1]), place, settings)
        seconds = studio.clock_s(scene, 1)
        for file_name, header, values in (
            ("wave", "Wave", studio.oximeter_wave(scene, studio.clock_s(scene, _WAVE_HZ))),
            ("gt_HR", "HR", contact.device_hr_bpm(scene, seconds)),
            ("gt_SpO2", "SpO2", contact.spo2_percent(scene, seconds)),
        ):
            studio.write_lines(place / f"{file_name}.csv", [header, *values.astype(int)])
    fold = f"fold{(person.number - 1) % 5 + 1}"
    (folder / "fold").mkdir()
    scipy.io.savemat(folder / "fold" / f"{fold}.mat", {fold: person.number})


def _write_video(scene: Scene, source: int, place: Path, settings: SimulationSettings) -> None:
    times_s = studio.clock_s(scene, _TRUE_HZ[source])
    if source != _PHONE:
        times_s[1:] += scene.rng("frame jitter").uniform(-0.005, 0.005, len(times_s) - 1)
        studio.write_lines(place / "time.txt", np.rint(1000 * times_s).astype(int))
    size = settings.frame_width, settings.frame_height
    frames = _STUDIOS[source].film(scene, times_s, *size, "nir" if source == _INFRARED else "rgb")
    studio.write_h264(place / "video.avi", frames, _STATED_HZ, scene)
