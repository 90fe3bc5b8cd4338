from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from tests.radar.targets import prepared
from vitalflow.datasets.recording import RadarCapture
from vitalflow.radar.capture import find_parts, to_complex
from vitalflow.radar.config import PHYSDRIVE, read_config
from vitalflow.simulation.radar import physdrive_cube, write_capture
from vitalflow.simulation.radar_cabin import Cabin

START = datetime(2026, 1, 26, 10, 23, 7)


def capture(scene, folder, loops=8, part_bytes=2**30):
    write_capture(scene, folder, loops, part_bytes, START)
    return RadarCapture(find_parts(folder / "adc_data_Raw_0.bin"), folder / "radar.cfg")


def test_files_are_cut_and_logged_as_the_recorder_does(make_scene, tmp_path):
    scene = make_scene(duration_s=3)
    capture(scene, tmp_path, part_bytes=300_000)
    source = capture(scene, tmp_path, part_bytes=1_000_001)
    assert [part.stat().st_size for part in source.parts] == [1_000_001, 1_000_001, 949_118]
    assert read_config(source.config).active_s == pytest.approx(PHYSDRIVE.active_s, rel=1e-4)
    assert (tmp_path / "adc_data_Raw_LogFile.csv").read_text().splitlines()[-3:] == [
        "Capture start time - Mon Jan 26 10:23:07 2026",
        "Capture end time - Mon Jan 26 10:23:10 2026",
        "Duration(sec) - 3",
    ]


def test_all_loops_give_physdrives_waveform_and_noise_of_seven_levels(make_scene, tmp_path):
    source = capture(make_scene(duration_s=0.1), tmp_path, loops=128)
    assert read_config(source.config) == PHYSDRIVE
    samples = to_complex(np.fromfile(source.parts[0], "<i2").reshape(-1, 256), "real_first")
    window = np.hanning(128)
    far_bins = np.fft.fft(samples * window)[:, 60:100]
    assert far_bins.std() / np.linalg.norm(window) == pytest.approx(7, rel=0.03)


@pytest.mark.parametrize("vehicle", [0, 1, 2])
def test_the_chest_is_found_and_its_phase_follows_its_motion(make_scene, tmp_path, vehicle):
    scene = make_scene(duration_s=8, vehicle=vehicle, seed=vehicle)
    cabin, recording = Cabin(scene), prepared(capture(scene, tmp_path), tmp_path)
    assert recording.about["range_m"] == pytest.approx(cabin.rest_m[0], abs=0.08)
    assert recording.about["angle_deg"] == pytest.approx(np.degrees(cabin.sine[0]), abs=8)
    _, angle, distance = np.unravel_index(recording["cube"].var(axis=0).argmax(), (8, 16, 8))
    turned = np.unwrap(np.angle(recording["cube"][:, 4, angle, distance]))
    moved_m = cabin.ranges_m(np.arange(160) / 20 + 0.016)[:, 0]
    assert np.polyfit(moved_m, turned, 1)[0] == pytest.approx(4 * np.pi / 3.843e-3, rel=0.3)


def test_a_clip_is_what_preparing_a_full_capture_gives(make_scene, tmp_path):
    scene = make_scene(duration_s=2)
    planes = physdrive_cube(scene, loops=16)
    assert (planes.shape, planes.dtype) == ((40, 2, 8, 16, 8), np.float64)
    assert np.array_equal(planes, physdrive_cube(scene, loops=16))
    full = prepared(capture(scene, tmp_path, loops=128), tmp_path, cube="physdrive")["cube"]
    clip = planes[:, 0] + 1j * planes[:, 1]
    assert np.corrcoef(np.abs(clip).ravel(), np.abs(full).ravel())[0, 1] > 0.95


def test_without_a_pulse_nothing_depends_on_the_heart(make_scene):
    scene = make_scene(duration_s=2, preset="hard", talking=True)
    other = replace(
        scene, physiology=replace(scene.physiology, beats_s=scene.physiology.beats_s / 2)
    )
    assert not np.array_equal(physdrive_cube(scene, 8), physdrive_cube(other, 8))
    hidden = [physdrive_cube(replace(each, pulse_visible=False), 8) for each in (scene, other)]
    assert np.array_equal(*hidden)


@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_motions_have_their_presets_sizes(make_scene, preset):
    scene, times_s = make_scene(duration_s=30, preset=preset), np.arange(0, 30, 0.01)

    def chest_mm(**changes):
        return 1000 * Cabin(replace(scene, **changes)).ranges_m(times_s)[:, 0]

    def without(**sizes):
        return replace(scene.preset, **sizes)

    low, high = scene.preset.heartbeat_mm
    assert low <= np.ptp(chest_mm() - chest_mm(pulse_visible=False)) <= 1.05 * high
    low, high = scene.preset.breath_mm
    assert low <= np.ptp(chest_mm() - chest_mm(preset=without(breath_mm=(0, 0)))) <= 1.2 * high
    for roughness, rms_mm in enumerate(scene.preset.vibration_mm):
        road = chest_mm(roughness=roughness) - chest_mm(preset=without(vibration_mm=(0, 0)))
        assert road.std() == pytest.approx(rms_mm, rel=0.05)
    assert np.ptp(chest_mm(talking=True) - chest_mm()) > 0.05
