from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.methods.stmap_radar_helpers import inputs_of, prepared
from vitalflow.methods.inputs.stmap import StmapInput, disturbed_rows, later_start


def random_map(frames, regions=16, channels=3):
    return np.random.default_rng(0).normal(120, 2, (frames, regions, channels)).astype(np.float32)


@pytest.mark.parametrize("regions", [16, 25])
def test_each_trace_is_scaled_within_the_window_and_then_rows_are_resized(tmp_path, regions):
    stmap = random_map(300, regions)
    (maps,) = inputs_of(StmapInput("rgb"), prepared(tmp_path / "a", 30, {"stmap": stmap}), 20)
    window = stmap[20:276]
    scaled = (window - window.min(0)) / np.ptp(window, axis=0)
    centres = (np.arange(64) + 0.5) * regions / 64 - 0.5
    expected = np.apply_along_axis(lambda x: np.interp(centres, np.arange(regions), x), 1, scaled)
    np.testing.assert_allclose(maps[0], expected.T, atol=1e-4)


@pytest.mark.parametrize("blank", [0, np.nan])
def test_frames_without_a_face_do_not_set_the_scale(tmp_path, blank):
    stmap, valid = random_map(128), np.ones(128, bool)
    valid[:5] = valid[30:40] = valid[60:] = False
    stmap[~valid] = blank
    recording = prepared(tmp_path / "a", 30, {"stmap": stmap, "valid": valid})
    clips = StmapInput("rgb", frames=64, rows=16)
    seen = stmap[valid]
    expected = (seen - seen.min(0)) / np.ptp(seen, axis=0)
    (maps,) = inputs_of(clips, recording)
    assert maps.isfinite().all()
    np.testing.assert_allclose(maps[0][..., valid[:64]], expected.T, atol=1e-4)
    assert torch.equal(inputs_of(clips, recording, 64)[0], torch.zeros(1, 3, 16, 64))


@pytest.mark.parametrize(
    ("modality", "stored", "given"), [("nir", 1, 1), ("nir", 3, 1), ("rgb", 1, 3)]
)
def test_the_modality_sets_the_channels(tmp_path, modality, stored, given):
    recording = prepared(tmp_path / "a", 30, {"stmap": random_map(256, channels=stored)})
    assert inputs_of(StmapInput(modality), recording)[0].shape == (1, given, 64, 256)


def test_second_views_come_in_nests_shares_and_only_in_training(tmp_path):
    stmap = random_map(100)
    recording = prepared(tmp_path / "a", 30, {"stmap": stmap})
    clips, rng, kinds = StmapInput("rgb", frames=32), np.random.default_rng(0), Counter()
    for _ in range(1000):
        first, second = clips.views(recording, 10, rng)
        assert first.start == 10 and np.array_equal(first.arrays["stmap"], stmap[10:42])
        own_window = stmap[second.start : second.start + 32]
        assert np.isin(second.arrays["stmap"][0], own_window[0]).all()
        kinds["later"] += second.start > 10
        kinds["rows"] += not np.array_equal(second.arrays["stmap"], own_window)
    # Half draw a row operation, of which about a fifth change nothing.
    assert 350 < kinds["rows"] < 450 and 30 < kinds["later"] < 70
    assert len(clips.eval().views(recording, 10, rng)) == 1


def test_a_later_view_stays_clear_of_the_end_and_of_gaps(tmp_path):
    recording = prepared(tmp_path / "a", 30, {"gap": np.arange(200) == 80})
    rng = np.random.default_rng(0)

    def shifts(start):
        return {later_start(recording, start, 32, 30, rng) - start for _ in range(300)}

    assert shifts(137) == set(range(29))
    assert shifts(138) == shifts(40) == {0}


@given(st.integers(1, 63), st.integers(0, 1000))
def test_disturbed_rows_are_a_permutation_or_overwrite_at_most_four(regions, seed):
    rows = disturbed_rows(regions, np.random.default_rng(seed))
    assert len(rows) == regions and set(rows) <= set(range(regions))
    assert len(set(rows)) == regions or (rows != np.arange(regions)).sum() <= 4
