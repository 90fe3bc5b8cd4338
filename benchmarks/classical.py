"""The classical video methods with their measures, from a recording's colour traces."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import toolbox
from benchmarks.measuring import Row, cpu_seconds
from vitalflow.methods.classical import chrom, green, ica, lgi, omit, pbv, pos
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.wave_quality import macc, snr_db
from vitalflow.simulation.physiology import Physiology

_RATE_HZ = 30
_BARS = {60: "", 300: "≥ 1000"}
_METHODS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "POS": partial(pos.pos, rate_hz=_RATE_HZ),
    "CHROM": partial(chrom.chrom, rate_hz=_RATE_HZ),
    "ICA": partial(ica.ica, rate_hz=_RATE_HZ),
    "GREEN": green.green,
    "LGI": lgi.lgi,
    "OMIT": omit.omit,
    "PBV": pbv.pbv,
}


def _score(method: str, traces: np.ndarray, label: np.ndarray) -> None:
    pulse = _METHODS[method](traces)
    span_s = np.array([[0], [len(label) / _RATE_HZ]])
    _, reference = (read_rates(Wave(x, _RATE_HZ), "pulse_wave", *span_s) for x in (pulse, label))
    snr_db(pulse, _RATE_HZ, reference.bpm[0])
    macc(pulse, label[: len(pulse)], _RATE_HZ)


def _dense_detrend(x: np.ndarray) -> np.ndarray:
    second = np.diff(np.eye(len(x)), 2, axis=0)
    return x - np.linalg.inv(np.eye(len(x)) + 100**2 * (second.T @ second)) @ x


def measure(peer: toolbox.Toolbox | None) -> list[Row]:
    rows = []
    for duration_s, bar in _BARS.items():
        rng = np.random.default_rng(duration_s)
        label = Physiology.draw(rng, duration_s, 72, 15).pulse(
            np.arange(0, duration_s, 1 / _RATE_HZ)
        )
        traces = rng.normal((150, 110, 90), 0.2, (len(label), 3)) + np.outer(label, (0.4, 1, 0.7))
        ours_s = {name: cpu_seconds(partial(_score, name, traces, label), 5) for name in _METHODS}
        # The toolbox's measures detrend the wave and the label like this, whatever the method.
        dense_s = 2 * cpu_seconds(partial(_dense_detrend, label))
        theirs_s = math.nan
        if peer:
            with peer.process() as process:
                theirs_s = process.submit(toolbox.pos_seconds, traces, label, _RATE_HZ).result()
        work = f"with rate, SNR and MACC, {duration_s // 60} min"
        measure = "two detrends by dense inverse ÷ ours"
        pos_s, slowest_s = ours_s["POS"], max(ours_s.values())
        rows += [
            Row(f"POS {work}", measure, dense_s / pos_s, bar, theirs_s / pos_s),
            Row(f"The slowest of {len(ours_s)} methods {work}", measure, dense_s / slowest_s, bar),
        ]
    return rows
