import numpy as np
import pytest

from vitalflow.video.key_frames import without_key_frame_flicker

FRAMES = np.arange(900)
KEYS = FRAMES[::30]


def traces_of(*parts):
    return 100 + sum(parts)[:, None] + np.random.default_rng(0).normal(0, 0.01, (900, 3))


def amplitude(traces, bpm):
    return 2 * abs(np.mean((traces[:, 1] - 100) * np.exp(2j * np.pi * bpm / 1800 * FRAMES)))


@pytest.mark.parametrize("drift", [np.exp(-(FRAMES % 30) / 6), 1 - FRAMES % 30 / 30])
def test_the_codecs_rhythm_goes_and_the_pulse_stays(drift):
    traces = traces_of(-0.3 * drift, 0.05 * np.sin(2 * np.pi * 76 / 1800 * FRAMES))
    cleaned = without_key_frame_flicker(traces, KEYS)
    assert amplitude(traces, 60) > amplitude(traces, 76)
    assert amplitude(cleaned, 60) < 0.1 * amplitude(traces, 60)
    assert amplitude(cleaned, 76) == pytest.approx(0.05, rel=0.1)


@pytest.mark.parametrize("phase", np.linspace(0, np.pi, 5))
def test_a_pulse_that_keeps_time_with_the_key_frames_stays(phase):
    traces = traces_of(np.sin(2 * np.pi * FRAMES / 30 + phase))
    assert amplitude(without_key_frame_flicker(traces, KEYS), 60) > 0.9


@pytest.mark.parametrize("keys", [FRAMES[:0], FRAMES[::250], FRAMES])
def test_too_few_or_only_key_frames_change_nothing(keys):
    traces = traces_of(np.sin(FRAMES / 4))
    assert without_key_frame_flicker(traces, keys) is traces
