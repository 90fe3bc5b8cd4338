"""Simulated recordings with known rates, or with no pulse, for calibrating `vitalflow estimate`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.radar_accuracy import without_life
from vitalflow.errors import NoSubject
from vitalflow.estimation.sources import Preparation, prepare
from vitalflow.prepared import Prepared
from vitalflow.simulation.camera import Camera, film
from vitalflow.simulation.layouts.physdrive import scenes, write_clips
from vitalflow.simulation.radar import write_capture
from vitalflow.simulation.roster import roster
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.simulation.video_files import record, write_video

CAMERAS: tuple[Camera, ...] = ("rgb", "nir")
RADARS = ("raw radar", "radar clip")
_DEFAULTS = SimulationSettings()
_SIZE = _DEFAULTS.frame_width, _DEFAULTS.frame_height
# Each kind's preset and sensors. All but the first two have no pulse.
_KINDS = {
    "easy": ("easy", CAMERAS + RADARS),
    "hard": ("hard", CAMERAS + RADARS),
    "easy, pulseless": ("easy", CAMERAS + RADARS),
    "hard, pulseless": ("hard", CAMERAS + RADARS),
    "still": ("hard", CAMERAS + RADARS),
    "noise": ("easy", CAMERAS),
    "flicker": ("easy", CAMERAS),
}
KINDS = tuple(_KINDS)


@dataclass(frozen=True)
class Case:
    kind: str
    sensor: str
    name: str
    scene: Scene

    @property
    def breathes(self) -> bool:
        return self.kind not in ("still", "noise")


def cases(kind: str, seed: int, drivers: int, duration_s: float = 30.0) -> Iterator[Case]:
    """One recording of each driver by each sensor. Each kind has people of its own."""
    preset, sensors = _KINDS[kind]
    settings = _DEFAULTS.model_copy(
        update={
            "preset": preset,
            "seed": seed + KINDS.index(kind),
            "recordings": 6,
            "duration_s": duration_s,
            "pulse_visible": kind == preset,
        }
    )
    for index, person in enumerate(roster("physdrive", drivers)):
        # The first recordings alone would tie the road to the vehicle.
        scene = list(scenes(person, settings).values())[index // 6 % 6]
        for sensor in sensors:
            yield Case(kind, sensor, f"{seed} {kind} {person.name} {sensor}", scene)


def prepared(case: Case, folder: Path) -> Prepared | None:
    """Through a real file, unless the folder holds it already. None if no face is found."""
    if not folder.exists():
        with TemporaryDirectory() as scratch, suppress(NoSubject):
            write = _write_radar if case.sensor in RADARS else _write_video
            prepare(write(case, Path(scratch)), folder, Preparation())
    return Prepared(folder) if (folder / "about.json").exists() else None


def _write_radar(case: Case, folder: Path) -> Path:
    scene = case.scene if case.breathes else without_life(case.scene)
    if case.sensor == "raw radar":
        write_capture(scene, folder, _DEFAULTS.radar_loops, 2**30, datetime(2026, 1, 26))
        return folder / "adc_data_Raw_0.bin"
    write_clips(scene, folder, "clip", _DEFAULTS.radar_loops)
    return folder / "clip0" / "mmwave.mat"


def _write_video(case: Case, folder: Path) -> Path:
    camera: Camera = "rgb" if case.sensor == "rgb" else "nir"
    path = folder / "video.mp4"
    if case.kind in ("still", "noise", "flicker"):
        times_s = np.arange(round(30 * case.scene.duration_s)) / 30
        frames = (f.round().clip(0, 255).astype(np.uint8) for f in _fake(case, camera, times_s))
        write_video(path, frames, times_s, case.scene.preset.crf[1])
    else:
        record(case.scene, camera, path, *_SIZE)
    return path


def _fake(case: Case, camera: Camera, times_s: np.ndarray) -> Iterator[np.ndarray]:
    rng = case.scene.rng(case.kind)
    frames = film(case.scene, camera, times_s, *_SIZE)
    if case.kind == "flicker":
        # A lamp or a screen, at a heart's rate, from as faint as a pulse to plainly visible.
        hz, depth = rng.uniform(0.75, 2.75), 10 ** rng.uniform(-2.5, -1.3)
        colour = rng.uniform(0.2, 1, 3) if camera == "rgb" and rng.random() < 0.7 else 1
        for frame, time_s in zip(frames, times_s, strict=True):
            # Light comes before a sensor's rounding, which would erase a faint change in the dark.
            unrounded = frame + rng.random(frame.shape, np.float32) - 0.5
            yield unrounded * (1 + depth * colour * np.sin(2 * np.pi * hz * time_s))
        return
    photograph = next(frames)
    noise_levels = rng.uniform(1, 8) if case.kind == "noise" else 0
    for _ in times_s:
        noise = rng.standard_normal(photograph.shape, np.float32) if noise_levels else 0.0
        yield photograph + noise_levels * noise
