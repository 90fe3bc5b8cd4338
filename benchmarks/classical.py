"""POS with all its measures on a five-minute trace, and the reference rates that label clips."""

import numpy as np

from benchmarks.measuring import Row, cpu_seconds
from vitalflow.methods.classical.pos import pos
from vitalflow.signals.beats import analyse
from vitalflow.signals.readout import read_rates
from vitalflow.signals.reference import reference_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.wave_quality import macc, snr_db
from vitalflow.simulation.physiology import Physiology

RATE_HZ = 30
DURATION_S = 300
# The dense inverse takes cubic time, and gigabytes for five minutes.
SHORT_S = 60


def _score(traces: np.ndarray, label: np.ndarray) -> None:
    pulse = pos(traces, RATE_HZ)
    start_s = np.arange(0.0, len(traces) / RATE_HZ, 10)
    rates = read_rates(Wave(pulse, RATE_HZ), "pulse_wave", start_s, start_s + 10)
    snr_db(pulse, RATE_HZ, rates.bpm.mean())
    macc(pulse, label, RATE_HZ)


def _dense_detrend(x: np.ndarray) -> np.ndarray:
    second = np.diff(np.eye(len(x)), 2, axis=0)
    return x - np.linalg.inv(np.eye(len(x)) + 100**2 * second.T @ second) @ x


def measure() -> list[Row]:
    rng = np.random.default_rng(0)
    label = Physiology.draw(rng, DURATION_S, 72, 15).pulse(np.arange(0, DURATION_S, 1 / RATE_HZ))
    traces = rng.normal((150, 110, 90), 0.2, (len(label), 3)) + np.outer(label, (0.4, 1, 0.7))
    short = slice(SHORT_S * RATE_HZ)
    whole_s = cpu_seconds(lambda: _score(traces, label), repeats=5)
    short_s = cpu_seconds(lambda: _score(traces[short], label[short]), repeats=5)
    dense_s = cpu_seconds(lambda: _dense_detrend(label[short]))
    reference = analyse("pulse", Wave(label, RATE_HZ))
    start_s = np.linspace(0, DURATION_S - 10, 10_000)
    labels_s = cpu_seconds(lambda: reference_rates(reference, start_s, start_s + 10), repeats=5)
    work = "POS, rates, SNR and MACC"
    return [
        Row(f"{work}, 5 min", "CPU time in ms", 1000 * whole_s, "< 100"),
        Row(f"{work}, 1 min", "CPU time ÷ one detrend by dense inverse", short_s / dense_s),
        Row("Reference rates of 10,000 windows", "CPU time in ms", 1000 * labels_s),
    ]
