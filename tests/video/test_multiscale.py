import numpy as np
import pytest

from tests.methods.stmap_radar_helpers import prepared
from tests.video.footage import driver, peak_bpm, prepare_frames
from vitalflow.simulation.camera import film
from vitalflow.video.multiscale import region_outlines
from vitalflow.video.stmap import make_stmap

SINGLE_REGIONS = [0, 1, 3, 7, 15, 31]


@pytest.fixture(scope="module")
def face(tmp_path_factory):
    return np.array(prepare_frames(driver()[:3], tmp_path_factory.mktemp("face"))["landmarks"][0])


def map_of(folder, crops, landmarks, **flags):
    arrays = {"crops": np.asarray(crops, np.uint8), "landmarks": np.asarray(landmarks)} | flags
    return make_stmap(prepared(folder / "recording", 30, arrays), "cvd_multiscale")


def area_and_centre(outline):
    following = np.roll(outline, -1, axis=0)
    cross = outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]
    return abs(cross.sum()) / 2, cross @ (outline + following) / (3 * cross.sum())


def test_each_row_is_the_mean_over_a_union_of_regions(tmp_path, face):
    rows, columns = np.indices((128, 128))
    # The mean of this picture over any shape is that shape's centre.
    found = map_of(tmp_path, [np.dstack([columns, rows, rows])], [face])[0, :, :2] + 0.5
    areas, centres = map(np.array, zip(*map(area_and_centre, region_outlines(face)), strict=True))
    for row in range(63):
        joined = [region for region in range(6) if (row + 1) >> region & 1]
        assert found[row] == pytest.approx(np.average(centres[joined], 0, areas[joined]), abs=1.5)
    *cheeks, chin, forehead = found[SINGLE_REGIONS]
    assert [x < face[30, 0] for x, _ in cheeks] == [True, True, False, False]
    assert forehead[1] < face[17:27, 1].mean() and chin[1] > face[57, 1]


def test_regions_follow_the_face(tmp_path, face):
    crop = np.random.default_rng(0).integers(256, size=(128, 128, 3))
    stmap = map_of(tmp_path, [crop, np.roll(crop, 4, axis=1)], [face, face + np.array([4, 0])])
    assert stmap[0] == pytest.approx(stmap[1], abs=0.01)


def test_frames_without_a_face_are_bridged(tmp_path, face):
    crops = np.array([10, 200, 200, 40])[:, None, None, None] * np.ones((128, 128, 1))
    stmap = map_of(tmp_path, crops, [face] * 4, valid=np.array([1, 0, 0, 1], bool))
    assert stmap[:, 40, 0] == pytest.approx([10, 20, 30, 40])


@pytest.mark.parametrize(("sensor", "channels"), [("rgb", 3), ("nir", 1)])
def test_the_map_carries_the_pulse(tmp_path, make_scene, sensor, channels):
    scene = make_scene(hr_bpm=110, duration_s=8, seed=4)
    recording = prepare_frames(film(scene, sensor, np.arange(240) / 30, 160, 120), tmp_path)
    stmap = make_stmap(recording, "cvd_multiscale")
    assert (stmap.shape, stmap.dtype) == ((240, 63, channels), np.float32)
    truth_bpm = scene.physiology.mean_hr_bpm(0, 8)
    assert peak_bpm(stmap[:, -1, channels // 2]) == pytest.approx(truth_bpm, abs=3)
