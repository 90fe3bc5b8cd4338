"""The goals of docs/estimate.md, on people that the confidence was not fitted to."""

import pytest

from benchmarks.estimate_calibration import TEST_SEED, measure
from benchmarks.estimate_cases import CAMERAS, RADARS

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("sensor", [*CAMERAS, *RADARS])]


@pytest.fixture(scope="module")
def windows():
    return dict(list(measure(TEST_SEED, None).query("reading == 'HR, default'").groupby("sensor")))


def test_easy_windows_are_answered(windows, sensor):
    assert windows[sensor].query("kind == 'easy'")["answered"].mean() >= 0.9


def test_answers_on_hard_are_right(windows, sensor):
    answered = windows[sensor].query("kind == 'hard' and answered")
    assert answered["right"].sum() >= 0.95 * len(answered)


def test_no_kind_of_pulseless_window_is_often_answered(windows, sensor):
    pulseless = windows[sensor].query("kind not in ['easy', 'hard']")
    assert pulseless.groupby("kind")["answered"].mean().max() < 0.05
