"""The goals of docs/estimate.md, on people that the confidence was not fitted to."""

import pytest

from benchmarks.estimate_calibration import TEST_SEED, measure
from benchmarks.estimate_cases import CAMERAS, RADARS

pytestmark = pytest.mark.slow


def each_sensor(**missed):
    marks = {s: pytest.mark.xfail(reason=figure, strict=True) for s, figure in missed.items()}
    sensors = [pytest.param(s, marks=marks.get(s, ())) for s in (*CAMERAS, *RADARS)]
    return pytest.mark.parametrize("sensor", sensors)


@pytest.fixture(scope="module")
def windows():
    return dict(list(measure(TEST_SEED, None).query("reading == 'HR, default'").groupby("sensor")))


@each_sensor()
def test_easy_windows_are_answered(windows, sensor):
    assert windows[sensor].query("kind == 'easy'")["answered"].mean() >= 0.9


@each_sensor(nir="45 of 49 are right")
def test_answers_on_hard_are_right(windows, sensor):
    answered = windows[sensor].query("kind == 'hard' and answered")
    assert answered["right"].sum() >= 0.95 * len(answered)


@each_sensor(nir="5 of 72 are answered on hard", rgb="3 of 54 are answered under flicker")
def test_no_kind_of_pulseless_window_is_often_answered(windows, sensor):
    pulseless = windows[sensor].query("kind not in ['easy', 'hard']")
    assert pulseless.groupby("kind")["answered"].mean().max() < 0.05


@each_sensor()
def test_few_pulseless_windows_are_answered(windows, sensor):
    assert windows[sensor].query("kind not in ['easy', 'hard']")["answered"].mean() < 0.05
