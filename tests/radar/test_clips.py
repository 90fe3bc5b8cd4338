import numpy as np
import pytest
import scipy.io

from tests.radar.targets import prepared
from vitalflow.datasets.recording import RadarClip
from vitalflow.errors import BadData

PLANES = np.random.default_rng(0).normal(size=(12, 2, 8, 16, 8))


def clip(folder, planes):
    scipy.io.savemat(folder / "mmwave.mat", {"mmwave": planes})
    return RadarClip(folder / "mmwave.mat")


def test_a_clip_is_kept_as_it_is_whatever_the_recipe(tmp_path):
    recording = prepared(clip(tmp_path, PLANES), tmp_path, cube="phase")
    assert np.array_equal(recording["cube"], (PLANES[:, 0] + 1j * PLANES[:, 1]).astype("complex64"))
    assert (recording.rate_hz, recording.frames, recording.about["cube"]) == (20, 12, "physdrive")
    assert recording["valid"].all()
    assert not recording["gap"].any()


def test_damaged_frames_are_not_valid(tmp_path):
    planes = PLANES.copy()
    planes[1, 0, 0, 0, 0], planes[3], planes[5, 1, 2], planes[7, 0, 1] = np.nan, 0, np.inf, 1e300
    recording = prepared(clip(tmp_path, planes), tmp_path)
    assert np.flatnonzero(~recording["valid"]).tolist() == [1, 3, 5, 7]
    assert np.isfinite(recording["cube"]).all()


@pytest.mark.parametrize(
    ("planes", "cause"),
    [
        (PLANES.swapaxes(2, 3), "shape"),
        (PLANES[:, 0], "shape"),
        (PLANES * 1j, "real numbers"),
        (PLANES[:0], "no frame"),
        (PLANES * 0, "no frame"),
        (PLANES * np.nan, "no frame"),
    ],
)
def test_unusable_clips(tmp_path, planes, cause):
    with pytest.raises(BadData, match=cause):
        prepared(clip(tmp_path, planes), tmp_path)


@pytest.mark.parametrize("size", [0, 100, 50_000])
def test_truncated_clips(tmp_path, size):
    source = clip(tmp_path, PLANES)
    source.path.write_bytes(source.path.read_bytes()[:size])
    with pytest.raises(BadData, match=r"mmwave\.mat"):
        prepared(source, tmp_path)
