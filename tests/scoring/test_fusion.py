"""Fusion, on readings whose chance of being right is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from vitalflow.scoring.cells import with_baseline
from vitalflow.scoring.fused_scores import (
    fused_readings,
    readings_on,
    sensor_subsets,
    shared_windows,
)
from vitalflow.scoring.fusion import Readings, calibrate, error_against_coverage, fuse, rate_density


def true_chance(confidence):
    return expit(8 * (confidence - 0.5))


def sensor(rng, truth, scale=1.0):
    confidence = rng.uniform(0, 1, len(truth))
    right = rng.random(len(truth)) < true_chance(confidence)
    wrong = 36 + (truth - 36 + rng.uniform(6, 156, len(truth))) % 162
    return Readings(np.where(right, rng.normal(truth, 1), wrong), scale * confidence)


def cohort(seed=0, windows=1800):
    rng = np.random.default_rng(seed)
    truth = rng.normal(80, 10, windows).clip(45, 150)
    parts = np.repeat(["train", "val", "test"], windows // 3)
    grid = pd.DataFrame({"subject": parts, "reference_bpm": truth})
    # Confidences on other scales, which only calibration can make comparable.
    scales = {"rgb": 1.0, "nir": 0.01, "mmwave": 50.0}
    members = [(name, sensor(rng, truth, scale)) for name, scale in scales.items()]
    return grid, members, {part: [part] for part in parts}


def fused(grid, members, split):
    return dict(fused_readings(grid, members, split, "hr"))


def test_calibration_recovers_the_true_chance_of_being_right():
    rng = np.random.default_rng(0)
    truth = rng.normal(80, 10, 4000)
    found = calibrate(sensor(rng, truth), truth, "hr")
    levels = np.linspace(0, 1, 11)
    np.testing.assert_allclose(found.chance_right(levels), true_chance(levels), atol=0.03)
    assert found.spread_bpm == pytest.approx(1, abs=0.1)


def test_more_sensors_are_better_and_the_fused_confidence_is_honest():
    grid, members, split = cohort()
    truth, results = grid["reference_bpm"].to_numpy()[1200:], fused(grid, members, split)
    mae = {name: np.abs(own.bpm - truth).mean() for name, own in results.items()}
    assert mae["rgb+nir+mmwave"] < mae["rgb+nir"] < mae["rgb"] < np.abs(truth - 80).mean()
    best = results["rgb+nir+mmwave"]
    right = np.abs(best.bpm - truth) <= 5
    for part in np.array_split(np.argsort(best.confidence), 3):
        assert best.confidence[part].mean() == pytest.approx(right[part].mean(), abs=0.07)


def test_a_sensor_that_drops_out_leaves_the_fusion_of_the_others():
    grid, members, split = cohort(windows=90)
    members[0][1].bpm[60:75] = np.nan
    results = fused(grid, members, split)
    np.testing.assert_array_equal(
        results["rgb+nir+mmwave"].bpm[:15], results["nir+mmwave"].bpm[:15]
    )
    assert np.isnan(results["rgb"].bpm[:15]).all() and not results["rgb"].confidence[:15].any()
    assert np.isfinite(results["rgb"].bpm[15:]).all()


def test_only_validation_subjects_calibrate_and_no_test_reference_is_read():
    grid, members, split = cohort(windows=90)
    before = fused(grid, members, split)["rgb+nir+mmwave"].bpm
    grid.loc[60:, "reference_bpm"] = 190
    for _, readings in members:
        readings.bpm[:30], readings.confidence[:30] = 40, 0
    np.testing.assert_array_equal(fused(grid, members, split)["rgb+nir+mmwave"].bpm, before)
    grid.loc[30:59, "reference_bpm"] = 190
    assert (fused(grid, members, split)["rgb+nir+mmwave"].bpm != before).any()


def test_a_confident_sensor_that_is_always_wrong_is_outvoted():
    truth = np.linspace(60, 100, 40)
    sure, unsure = Readings(truth + 20, np.full(40, 0.99)), Readings(truth, np.full(40, 0.1))
    members = [(calibrate(own, truth, "hr"), own) for own in (sure, unsure)]
    np.testing.assert_allclose(fuse(rate_density(truth, "hr"), members, "hr").bpm, truth, atol=0.3)


@given(st.integers(0, 1000), st.integers(0, 4), st.sampled_from(["hr", "rr"]), st.booleans())
def test_few_validation_windows_and_wild_readings_give_a_rate_in_the_band(seed, count, task, blind):
    rng = np.random.default_rng(seed)
    confidence = np.full(4, np.nan) if blind else rng.random(4)
    readings = Readings(rng.uniform(-50, 400, 4), confidence)
    reference = np.where(np.arange(4) < count, readings.bpm + rng.normal(0, 3, 4), np.nan)
    found = fuse(
        rate_density(reference, task), [(calibrate(readings, reference, task), readings)], task
    )
    assert ((found.bpm >= 6) & (found.bpm <= 198)).all() if count else np.isnan(found.bpm).all()
    assert ((found.confidence >= 0) & (found.confidence <= 1 + 1e-9)).all()


def test_one_sensors_gap_or_absence_excludes_no_window():
    def grid(recordings, exclusions):
        shared = {"task": "hr", "start_s": 0.0, "answered": True, "confidence": 1.0}
        own = {"recording": recordings, "exclusion": exclusions, "predicted_bpm": 70.0}
        return pd.DataFrame(own | shared)

    video, radar = grid(["a", "b"], ["clock gap", "flat"]), grid(["a", "b", "c"], ["", "flat", ""])
    windows = shared_windows([video, radar])
    assert windows["exclusion"].tolist() == ["", "flat", ""]
    np.testing.assert_array_equal(readings_on(windows, video).bpm, [np.nan, 70, np.nan])


def test_subsets_are_those_that_the_methods_can_make():
    assert sensor_subsets(["nir", "rgb", "rgb"]) == ["rgb+nir", "rgb", "nir"]
    assert sensor_subsets(["rgb+mmwave", "nir"]) == ["rgb+nir+mmwave", "rgb+mmwave", "nir"]


def test_coverage_keeps_the_most_confident_first_and_never_parts_a_tie():
    coverage, mae = error_against_coverage(
        np.array([9, -1, 2, 4.0]), np.array([0.1, 0.9, 0.5, 0.5])
    )
    assert coverage.tolist() == [0.25, 0.75, 1]
    assert mae.tolist() == pytest.approx([1, 7 / 3, 4])


def test_a_control_on_another_reference_keeps_its_own_error():
    shared = {"recording": ["a"], "start_s": 0.0, "seed": 0}
    ours = pd.DataFrame(shared | {"predicted_bpm": 80.0, "reference_bpm": 70.0})
    theirs = pd.DataFrame(shared | {"predicted_bpm": 41.0, "reference_bpm": 40.0})
    assert with_baseline(theirs, ours)["baseline_bpm"].tolist() == [50]
