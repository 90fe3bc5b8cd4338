import pkgutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.errors import UserError
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.classical import arm_rr, chrom, green, ica, lgi, omit, pbv, pos
from vitalflow.prepared import Prepared, write_about
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.toolbox import toolbox_rates
from vitalflow.signals.wave_quality import macc, snr_db

RATE_HZ = 30.0
LABEL = np.sin(2 * np.pi * 1.2 * np.arange(600) / RATE_HZ)
TRACES = (
    np.array([150, 110, 90])
    + np.outer(LABEL, (0.3, 0.8, 0.5))
    + np.outer(np.random.RandomState(1).laplace(size=600), (1, 0.8, 0.6))
    + 0.3 * np.random.RandomState(0).standard_normal((600, 3))
)
# rPPG-Toolbox's outputs on those traces: samples 100 and 400, SNR in dB, and MACC.
VECTORS = {
    "green": (green.green, 110.1568516, 111.4205290, 3.8481, 0.77591),
    "ica": (lambda c: ica.ica(c, RATE_HZ), 0.5537496, -0.3126396, 9.4624, 0.95262),
    "chrom": (lambda c: chrom.chrom(c, RATE_HZ), -0.0014267, 0.0077927, 3.7201, 0.79687),
    "pos": (lambda c: pos.pos(c, RATE_HZ), 0.1432994, -0.1910578, 7.0025, 0.89646),
    "lgi": (lgi.lgi, 0.5009945, -0.3030194, 7.2269, 0.91144),
    "pbv": (pbv.pbv, 0.0618947, -0.0119293, 8.6597, 0.93563),
    "omit": (omit.omit, 0.6906227, -0.1103594, 7.2369, 0.91159),
}
COLOUR_METHODS = [name for name in VECTORS if name != "green"]


def recipe_of(name):
    path = Path(__file__).parents[2] / "config" / "methods" / f"{name}.yaml"
    return Recipe(**yaml.safe_load(path.read_bytes()))


def run(name, folder, traces, valid=None, gap=None):
    everywhere = np.ones(len(traces), dtype=bool)
    np.save(folder / "traces.npy", traces.astype(np.float32))
    np.save(folder / "valid.npy", everywhere if valid is None else valid)
    np.save(folder / "gap.npy", ~everywhere if gap is None else gap)
    write_about(folder, RATE_HZ, len(traces))
    recipe = recipe_of(name)
    outputs = pkgutil.resolve_name(recipe.model.code)(Prepared(folder), **recipe.model.arguments)
    assert list(outputs) == recipe.outputs
    return outputs[recipe.outputs[0]]


def rate_bpm(wave, start_s, end_s):
    return read_rates(wave, "pulse_wave", [start_s], [end_s]).bpm[0]


@pytest.mark.parametrize("name", VECTORS)
def test_matches_rppg_toolbox(name):
    method, at_100, at_400, expected_snr_db, expected_macc = VECTORS[name]
    pulse = method(TRACES)
    assert pulse[[100, 400]] == pytest.approx([at_100, at_400], abs=1e-7)
    bpm = toolbox_rates(Wave(pulse, RATE_HZ), "hr", [0], [20]).bpm[0]
    assert bpm == pytest.approx(72.0703, abs=1e-4)
    assert snr_db(pulse, RATE_HZ, bpm) == pytest.approx(expected_snr_db, abs=1e-4)
    assert macc(pulse, LABEL, RATE_HZ) == pytest.approx(expected_macc, abs=1e-5)


@pytest.mark.parametrize("name", VECTORS)
def test_recipe_runs_the_same_method(name, tmp_path):
    expected = VECTORS[name][0](TRACES)
    assert run(name, tmp_path, TRACES).samples == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", VECTORS)
def test_unseen_frames_do_not_reach_the_rest(name, tmp_path):
    valid, gap = np.ones(600, dtype=bool), np.zeros(600, dtype=bool)
    valid[0] = valid[240:330] = False
    gap[100:103] = True
    unseen = ~valid | gap
    pulse = run(name, tmp_path, TRACES, valid, gap)
    spoilt = run(name, tmp_path, np.where(unseen[:, None], 0, TRACES), valid, gap)
    np.testing.assert_array_equal(spoilt.samples, pulse.samples)
    assert np.isnan(pulse.samples[unseen]).all()
    assert [rate_bpm(pulse, 0, 8), rate_bpm(pulse, 11, 20)] == pytest.approx([72, 72], abs=2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", VECTORS)
@pytest.mark.parametrize("colour", [(0, 0, 0), (150.3, 110.7, 90.1)])
@pytest.mark.parametrize("frames", [0, 10, 600])
def test_a_still_picture_has_no_rate(name, colour, frames, tmp_path):
    assert np.isnan(rate_bpm(run(name, tmp_path, np.tile(colour, (frames, 1))), 0, 20))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", VECTORS)
@given(channel=st.integers(0, 2), level=st.sampled_from([0, 255]), frames=st.integers(60, 600))
def test_a_dead_channel_gives_finite_output(name, channel, level, frames):
    traces = TRACES[:frames].copy()
    traces[:, channel] = level
    assert np.isfinite(VECTORS[name][0](traces)).all()


@pytest.mark.parametrize("name", COLOUR_METHODS)
def test_colour_methods_decline_grey_video(name, tmp_path):
    assert "colour" in recipe_of(name).declines["nir"]
    with pytest.raises(UserError, match="grey"):
        run(name, tmp_path, TRACES[:, 1:2])
    assert np.isnan(rate_bpm(run(name, tmp_path, TRACES[:, [1, 1, 1]]), 0, 20))


def test_green_reads_grey_video(tmp_path):
    assert rate_bpm(run("green", tmp_path, TRACES[:, 1:2]), 0, 20) == pytest.approx(72, abs=1)


def test_burg_recovers_a_known_process():
    from scipy.signal import lfilter

    process = lfilter([1], [1, -1.2, 0.7], np.random.default_rng(0).standard_normal(20_000))
    assert arm_rr.burg(process, 2) == pytest.approx([1, -1.2, 0.7], abs=0.02)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("rr_bpm", [10, 16, 25])
def test_arm_rr_reads_breathing_where_the_face_is_seen(rr_bpm, channels, tmp_path):
    times_s = np.arange(95 * 30) / RATE_HZ
    trace = 100 + np.sin(2 * np.pi * rr_bpm / 60 * times_s) + np.sin(2 * np.pi * 1.2 * times_s)
    traces = trace[:, None] + np.random.default_rng(0).normal(0, 0.5, (len(trace), channels))
    rates = run("arm-rr", tmp_path, traces, valid=(times_s < 32) | (times_s > 58))
    assert rates.start_s.tolist() == [0, 30, 60, 90]
    assert rates.bpm == pytest.approx([rr_bpm, np.nan, rr_bpm, np.nan], abs=1, nan_ok=True)


def test_arm_rr_finds_no_breathing_in_a_still_picture(tmp_path):
    assert np.isnan(run("arm-rr", tmp_path, np.full((900, 3), 99.9)).bpm).all()
