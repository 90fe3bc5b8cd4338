import numpy as np
import pytest

from tests.video.footage import driver, peak_bpm, prepare_frames
from vitalflow.errors import UserError
from vitalflow.prepared import Prepared, write_about
from vitalflow.simulation.camera import film
from vitalflow.video.stmap import STMAPS, face_box, make_stmap, skin_mask

SKIN, BLUE = (200, 150, 120), (20, 60, 220)
LANDMARKS = np.zeros((68, 2), np.float32)
LANDMARKS[[1, 15, 8, 21, 22]] = (24, 50), (104, 50), (64, 116), (58, 36), (70, 36)


def stored(folder, crops, valid=None):
    np.save(folder / "crops.npy", np.asarray(crops, np.uint8))
    np.save(folder / "landmarks.npy", np.tile(LANDMARKS, (len(crops), 1, 1)))
    np.save(folder / "valid.npy", np.ones(len(crops), bool) if valid is None else valid)
    write_about(folder, 30, len(crops))
    return Prepared(folder)


def test_the_box_follows_the_paper():
    assert face_box(LANDMARKS) == pytest.approx([24, 20, 80, 96])


def test_regions_lie_where_each_layout_puts_them(tmp_path):
    rows, columns = np.indices((128, 128))
    # No pixel of this has skin's hue, so every cell takes its plain mean: its own centre.
    recording = stored(tmp_path, [np.dstack([columns, rows, np.full_like(rows, 255)])])
    by_rows = [(34 + 20 * c, 32 + 24 * r) for r in range(4) for c in range(4)]
    assert make_stmap(recording, "physdrive_4x4")[0, :, :2] + 0.5 == pytest.approx(
        np.array(by_rows), abs=0.05
    )
    cells_px = 12.5 + 25 * np.arange(5)
    by_columns = [(24 + x * 80 / 128, 50 + (y - 48) * 66 / 80) for x in cells_px for y in cells_px]
    assert make_stmap(recording, "nest_5x5")[0, :, :2] + 0.5 == pytest.approx(
        np.array(by_columns), abs=0.05
    )


@pytest.mark.parametrize("brightness", [1, 0.2])
def test_the_mask_keeps_to_skin_by_day_and_night(tmp_path, brightness):
    crop = np.full((128, 128, 3), SKIN) * brightness
    crop[:, :34] = np.multiply(BLUE, brightness)
    mask = skin_mask(crop)
    assert mask[:, 37:].all() and not mask[:, :32].any()
    half_skin = make_stmap(stored(tmp_path, [crop]), "physdrive_4x4")[0, 0]
    assert half_skin / brightness == pytest.approx(SKIN, abs=8)


def test_crossing_a_threshold_adds_no_flicker(tmp_path):
    crops = np.full((40, 128, 128, 3), SKIN)
    crops[:, :, :34] = (69, 50, 40)
    crops[::2, :, :34] += 2
    assert skin_mask(crops[0])[0, 0] != skin_mask(crops[1])[0, 0]
    assert np.ptp(make_stmap(stored(tmp_path, crops), "physdrive_4x4"), axis=0).max() <= 2


def test_frames_without_a_face_are_bridged(tmp_path):
    crops = np.array([10, 200, 200, 40])[:, None, None, None] * np.ones((128, 128, 1))
    stmap = make_stmap(stored(tmp_path, crops, np.array([1, 0, 0, 1], bool)), "nest_5x5")
    assert stmap[:, 7, 0] == pytest.approx([10, 20, 30, 40])


@pytest.mark.parametrize(("sensor", "dimming"), [("rgb", 1), ("rgb", 4), ("nir", 1)])
def test_maps_carry_the_pulse(tmp_path, make_scene, sensor, dimming):
    scene = make_scene(hr_bpm=110, duration_s=8, seed=4)
    frames = film(scene, sensor, np.arange(240) / 30, 160, 120)
    recording = prepare_frames((frame // dimming for frame in frames), tmp_path)
    channels = 3 if sensor == "rgb" else 1
    for name, regions in zip(STMAPS, (16, 25), strict=True):
        stmap = make_stmap(recording, name)
        assert (stmap.shape, stmap.dtype) == ((240, regions, channels), np.float32)
        truth_bpm = scene.physiology.mean_hr_bpm(0, 8)
        assert peak_bpm(stmap[..., channels // 2].mean(1)) == pytest.approx(truth_bpm, abs=3)


def test_a_misspelt_name(tmp_path):
    with pytest.raises(UserError, match="nest_5x5"):
        make_stmap(prepare_frames(driver()[:3], tmp_path), "nest5x5")
