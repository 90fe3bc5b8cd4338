import pytest

from benchmarks.estimate_calibration import TEST_SEED, measure


@pytest.mark.slow
def test_confidence_meets_its_bars_on_people_that_it_was_not_fitted_to():
    windows = measure(TEST_SEED, None).query("reading == 'HR, default'")
    for sensor, own in windows.groupby("sensor"):
        easy, hard = (own[own["kind"] == kind] for kind in ("easy", "hard"))
        pulseless = own[~own["kind"].isin(["easy", "hard"])]
        assert pulseless["answered"].mean() < 0.05, sensor
        assert easy["answered"].mean() >= 0.9, sensor
        assert (hard["answered"] & hard["right"]).sum() >= 0.95 * hard["answered"].sum(), sensor
