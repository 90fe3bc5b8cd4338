"""PhysDrive: video segments with their labels, and radar as public clips or a raw capture.

The full video release and the radar releases all have one folder per driver, so one simulated
driver's folder holds both.
"""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import scipy.io

from vitalflow.simulation import contact, radar
from vitalflow.simulation.layouts.cohort import draw_scene
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.simulation.video_files import record

_LIGHTS = {"Z": "noon", "H": "dusk", "W": "night", "Y": "cloudy"}
_ROUGHNESS = {"A": 0.0, "B": 0.4, "C": 1.0}
# Ordered so that a few recordings already differ in road and motion.
_SEGMENTS = ("AS", "CT", "BS", "AT", "CS", "BT")
_FIRST_DAY = datetime(2025, 1, 6, 9)
# Whole packets but not whole frames, so that parts are cut mid-frame as the recorder cuts them.
_PART_BYTES = 1456 * 10_000
_VIDEO_HZ, _RADAR_HZ, _RECORDER_HZ = 30, 20, 1000
_CLIP_FRAMES, _SHORTEST_CLIP_FRAMES = 600, 221


def scenes(person: Person, settings: SimulationSettings) -> dict[str, Scene]:
    """The driver's recordings, by segment code."""
    segments = [_SEGMENTS[(take + person.number - 1) % 6] for take in range(settings.recordings)]
    return {
        segment: draw_scene(
            person,
            take,
            settings,
            light=_LIGHTS[person.name[2]],
            vehicle="ABC".index(person.name[0]),
            talking=segment[1] == "T",
            roughness=_ROUGHNESS[segment[0]],
        )
        for take, segment in enumerate(segments)
    }


def write(person: Person, folder: Path, settings: SimulationSettings) -> None:
    for take, (segment, scene) in enumerate(scenes(person, settings).items()):
        write_segment(scene, folder / segment, settings)
        if settings.raw_radar:
            start = _FIRST_DAY + timedelta(days=person.number, hours=2 * take)
            write_recorder(scene, folder / segment / "Recording_Physiological_Data.csv", start)
            capture = folder / "mmWave" / f"capture{take}"
            capture.mkdir(parents=True)
            radar.write_capture(scene, capture, settings.radar_loops, _PART_BYTES, start)
        else:
            write_clips(scene, folder, f"{person.name}_{take}", settings.radar_loops)


def write_segment(scene: Scene, folder: Path, settings: SimulationSettings) -> None:
    (folder / "Video").mkdir(parents=True)
    size = settings.frame_width, settings.frame_height
    record(scene, "rgb", folder / "Video" / "RGB.mp4", *size)
    record(scene, "nir", folder / "Video" / "IR.mp4", *size)
    times_s = _times_s(scene, _VIDEO_HZ)
    for name, sensor in {
        "BVP": contact.finger_pulse,
        "ECG": contact.ecg,
        "RESP": contact.belt,
        "HR": contact.device_hr_bpm,
        "SPO2": contact.spo2_percent,
    }.items():
        _save(folder / "Label", name, sensor(scene, times_s))


def write_clips(scene: Scene, folder: Path, prefix: str, loops: int) -> None:
    """Blocks of 30 s, named by `prefix` and the block's number with nothing between."""
    times_s = _times_s(scene, _RADAR_HZ)
    arrays = {
        "mmwave": radar.physdrive_cube(scene, loops),
        "ecg": contact.ecg(scene, times_s),
        "resp": contact.belt(scene, times_s),
    }
    for block, start in enumerate(range(0, len(times_s) - _SHORTEST_CLIP_FRAMES + 1, _CLIP_FRAMES)):
        for name, array in arrays.items():
            _save(folder / f"{prefix}{block}", name, array[start : start + _CLIP_FRAMES])


def write_recorder(scene: Scene, path: Path, start: datetime) -> None:
    """The ECG and belt at their full rate, on the wall clock."""
    times_s = _times_s(scene, _RECORDER_HZ)
    stamps = np.datetime64(start, "us") + np.round(times_s * 1e6).astype("timedelta64[us]")
    columns = (
        np.char.replace(stamps.astype(str), "T", " "),
        contact.ecg(scene, times_s),
        contact.belt(scene, times_s),
    )
    rows = (f"{stamp},{ecg:.4f},{belt:.4f}\n" for stamp, ecg, belt in zip(*columns, strict=True))
    path.write_text("StorageTime,ECG,RESP\n" + "".join(rows), encoding="ascii")


def _times_s(scene: Scene, rate_hz: int) -> np.ndarray:
    return np.arange(round(scene.duration_s * rate_hz)) / rate_hz


def _save(folder: Path, name: str, array: np.ndarray) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scipy.io.savemat(folder / f"{name}.mat", {name: array})
