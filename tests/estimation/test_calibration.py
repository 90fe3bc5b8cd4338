"""The goals of docs/estimate.md, on people that the confidence was not fitted to."""

import pytest

from benchmarks.estimate_calibration import TEST_SEED, measure

pytestmark = pytest.mark.slow
MET = ["rgb", "nir", "raw radar"]


def missed(figure):
    return pytest.param("radar clip", marks=pytest.mark.xfail(reason=figure, strict=True))


@pytest.fixture(scope="module")
def windows():
    return dict(list(measure(TEST_SEED, None).query("reading == 'HR, default'").groupby("sensor")))


@pytest.mark.parametrize("sensor", [*MET, "radar clip"])
def test_easy_windows_are_answered(windows, sensor):
    assert windows[sensor].query("kind == 'easy'")["answered"].mean() >= 0.9


@pytest.mark.parametrize("sensor", [*MET, missed("15 of 16 are right")])
def test_answers_on_hard_are_right(windows, sensor):
    answered = windows[sensor].query("kind == 'hard' and answered")
    assert answered["right"].sum() >= 0.95 * len(answered)


@pytest.mark.parametrize("sensor", [*MET, missed("5 of 72 are answered on hard")])
def test_no_kind_of_pulseless_window_is_often_answered(windows, sensor):
    pulseless = windows[sensor].query("kind not in ['easy', 'hard']")
    assert pulseless.groupby("kind")["answered"].mean().max() < 0.05
