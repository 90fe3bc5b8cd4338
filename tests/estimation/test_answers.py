"""On prepared arrays made by hand, so that each rule is met alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.estimation.answers import answer
from vitalflow.estimation.confidence import MIN_CONFIDENCE, confidence
from vitalflow.estimation.evidence import Evidence, default_recipe
from vitalflow.prepared import Prepared, write_about
from vitalflow.signals.series import Rates, Wave
from vitalflow.signals.windows import grid


def times_s(duration_s):
    return np.arange(30 * duration_s) / 30


def sine(bpm, duration_s=30):
    return np.sin(2 * np.pi * bpm / 60 * times_s(duration_s))


def infrared(folder, blood, light=0.0, noise=0.02, box=(0, 0, 128, 128), **flags):
    """A face whose chest is out of view. `blood` and `light` are in percent."""
    rng, frames = np.random.default_rng(0), len(blood)
    lit = 100 + light + np.zeros(frames)
    arrays = {
        "traces": (lit - blood + rng.normal(0, noise, frames))[:, None],
        "crops": (lit[:, None, None, None] + rng.normal(0, 1, (frames, 4, 128, 1))).astype(
            np.uint8
        ),
        "boxes": np.tile(np.array(box, float), (frames, 1)),
        "valid": np.ones(frames, bool),
        "gap": np.zeros(frames, bool),
        "motion_times_s": np.zeros(1),
        "motion_sums": np.zeros((1, 2, 16, 16)),
    }
    for name, values in (arrays | flags).items():
        np.save(folder / f"{name}.npy", values)
    write_about(folder, 30.0, frames, grey=True, source_size_px=(128, 80))
    return Prepared(folder)


@pytest.fixture(autouse=True)
def second_bpm(monkeypatch):
    """Chorus needs real pictures. Here it is sure of the rates that a test lists, or has none."""
    listed = []

    def second_opinion(recording):
        start_s, end_s = grid(recording.duration_s, 10)
        bpm = np.array(listed or [np.nan] * len(start_s), float)
        return Rates(start_s, end_s, bpm, 1.0 * np.isfinite(bpm))

    monkeypatch.setattr("vitalflow.estimation.evidence.second_opinion", second_opinion)
    return listed


def read(recording, prediction=None, least=MIN_CONFIDENCE):
    return answer(Path("face.mp4"), recording, default_recipe("nir"), prediction, least)


def steady(bpm):
    return {"hr_bpm": Rates(np.zeros(1), np.full(1, 30.0), np.full(1, float(bpm)))}


def test_every_window_is_listed_and_declined_with_its_reason(tmp_path):
    clock_s = times_s(55)
    blood = np.where(clock_s < 40, sine(66, 55), np.random.default_rng(1).normal(size=1650))
    seen, gap = (clock_s < 12) | (clock_s >= 17), (clock_s >= 24) & (clock_s < 25)
    found = read(infrared(tmp_path, blood, valid=seen, gap=gap))
    assert [window.reason for window in found.windows] == [
        "no chest in view",
        "the subject is not seen",
        "frames are missing",
        "no chest in view",
        "no clear pulse; no chest in view",
    ]
    assert [window.hr_bpm is not None for window in found.windows] == [1, 0, 0, 1, 0]
    assert [window.confidence >= MIN_CONFIDENCE for window in found.windows] == [1, 0, 0, 1, 0]
    assert (found.hr_bpm, found.rr_bpm) == (pytest.approx(66, abs=0.2), None)


@pytest.mark.parametrize("invented", [steady(72), {"pulse_wave": Wave(sine(72), 30.0)}])
def test_a_method_is_believed_only_where_the_recording_bears_it_out(tmp_path, invented):
    assert read(infrared(tmp_path, sine(73)), invented).hr_bpm == pytest.approx(72, abs=0.2)
    for blood, reason in ((0 * sine(1), "no clear pulse"), (sine(90), "shows another rate")):
        recording = infrared(tmp_path, blood)
        found = read(recording, invented)
        assert found.hr_bpm is None and reason in found.reason
        assert read(recording, invented, least=0).hr_bpm == pytest.approx(72, abs=0.2)


def test_the_second_reading_answers_where_the_first_sees_nothing(tmp_path, second_bpm):
    second_bpm += [88, 90, 91]
    recording = infrared(tmp_path, 0 * sine(1))
    assert [window.hr_bpm for window in read(recording).windows] == second_bpm
    assert read(recording, steady(89)).hr_bpm == 89
    assert read(recording, steady(72)).hr_bpm is None
    assert read(infrared(tmp_path, 0 * sine(1), light=sine(90))).hr_bpm is None


def test_a_still_picture_is_not_left_to_the_second_reading(tmp_path, second_bpm):
    second_bpm += [88, 90, 91]
    picture = np.tile(np.arange(128, dtype=np.uint8)[:, None], (900, 4, 1, 1))
    assert read(infrared(tmp_path, 0 * sine(1), crops=picture)).hr_bpm is None
    assert read(infrared(tmp_path, sine(73), crops=picture)).hr_bpm == pytest.approx(73, abs=0.2)


def test_a_method_that_gives_nothing_gets_no_rate_from_the_evidence(tmp_path):
    found = read(infrared(tmp_path, sine(73)), {}, least=0)
    assert found.hr_bpm is None and "the method gives no HR" in found.reason


def test_a_rhythm_that_is_also_beside_the_face_is_flicker(tmp_path):
    found = read(infrared(tmp_path, 0 * sine(1), light=sine(84)))
    assert found.hr_bpm is None and "the light flickers" in found.reason
    # A crop that reaches past the frame repeats the skin at its edge.
    tight = infrared(tmp_path, 0 * sine(1), light=sine(84), box=(-40, 0, 208, 208))
    assert read(tight).hr_bpm == pytest.approx(84, abs=0.2)


def test_variability_matches_the_true_beats_and_needs_a_clean_minute(tmp_path, make_scene):
    body = make_scene(duration_s=120).physiology
    blood = body.pulse(times_s(120))
    intervals_ms = 1000 * np.diff(body.beats_s[(body.beats_s > 0) & (body.beats_s < 120)])
    hrv = read(infrared(tmp_path, blood)).hrv
    assert (hrv.start_s, hrv.end_s) == (0, 120)
    assert hrv.sdnn_ms == pytest.approx(intervals_ms.std(), abs=3)
    assert hrv.rmssd_ms == pytest.approx(np.sqrt(np.mean(np.diff(intervals_ms) ** 2)), abs=4)
    assert hrv.lf_hf > 0

    lost = (times_s(120) > 41) & (times_s(120) < 43)
    hrv = read(infrared(tmp_path, blood, valid=~lost)).hrv
    assert (hrv.start_s, hrv.end_s, hrv.lf_hf) == (50, 120, None)
    for unfit in ({"blood": blood[:1500]}, {"blood": blood, "noise": 0.25}):
        found = read(infrared(tmp_path, **unfit))
        assert found.hr_bpm and found.hrv is None


@given(
    st.sampled_from(["rgb", "nir", "phase", "physdrive"]),
    st.sampled_from(["hr", "rr"]),
    st.lists(st.tuples(st.floats(40, 190), st.floats(0, 1)), min_size=1, max_size=5),
)
def test_confidence_is_a_chance_that_grows_with_clarity(source, task, windows):
    bpm, clarity = np.array(windows).T
    rates = Rates(0 * bpm, 0 * bpm, bpm, clarity)
    high, low = (
        confidence(Evidence(source, {task: own}, {}, bpm < 0, own), task, bpm)
        for own in (rates, replace(rates, confidence=clarity / 2))
    )
    assert ((low >= 0) & (low <= high) & (high < 1)).all()
