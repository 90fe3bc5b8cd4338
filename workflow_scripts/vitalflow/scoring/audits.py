"""Checks of the references themselves, scored like methods against the ECG's heart rate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vitalflow.names import Signal
from vitalflow.signals.beats import analyse
from vitalflow.signals.reference import reference_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.windows import grid

_CLIP_HZ = 20.0
_FULL_RATE_HZ = 100.0
_CLIP_S = 30.0

Signals = Mapping[Signal, Wave]
RatesAndReasons = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Audit:
    needs: str
    applies: Callable[[Signals], bool]
    rates: Callable[[Signals, np.ndarray, np.ndarray], RatesAndReasons]


def _from_pulse(signals: Signals, start_s: np.ndarray, end_s: np.ndarray) -> RatesAndReasons:
    return reference_rates(analyse("pulse", signals["pulse"]), start_s, end_s)


def _from_reduced_ecg(signals: Signals, start_s: np.ndarray, end_s: np.ndarray) -> RatesAndReasons:
    """As in the public radar clips: single samples kept with no filter, read 30 s at a time."""
    ecg = signals["ecg"]
    bpm, reasons = np.full(len(start_s), np.nan), np.full(len(start_s), "", object)
    clips = start_s // _CLIP_S
    for clip in np.unique(clips):
        own = clips == clip
        times_s = np.arange(
            clip * _CLIP_S, max((clip + 1) * _CLIP_S, end_s[own].max()), 1 / _CLIP_HZ
        )
        places = np.round((times_s - ecg.start_s) * ecg.rate_hz).astype(int)
        inside = (places >= 0) & (places < len(ecg.samples))
        first_s = float(times_s[inside.argmax()])
        reduced = analyse("ecg", Wave(ecg.samples[places[inside]], _CLIP_HZ, first_s))
        bpm[own], reasons[own] = reference_rates(reduced, start_s[own], end_s[own])
    return bpm, reasons


AUDITS = {
    "pulse-against-ecg": Audit(
        "needs recordings with both a pulse wave and an ECG",
        lambda signals: "pulse" in signals and "ecg" in signals,
        _from_pulse,
    ),
    "ecg-at-20-hz": Audit(
        "needs a full-rate ECG, as in the raw radar tree or the recorder's CSV",
        lambda signals: "ecg" in signals and signals["ecg"].rate_hz >= _FULL_RATE_HZ,
        _from_reduced_ecg,
    ),
}


def audit_windows(audit: Audit, signals: Signals, window_s: float | None) -> pd.DataFrame:
    start_s, end_s = grid(signals["ecg"].end_s, window_s)
    reference_bpm, faults = reference_rates(analyse("ecg", signals["ecg"]), start_s, end_s)
    bpm, own_faults = audit.rates(signals, start_s, end_s)
    reasons = [
        f"ECG: {a}" if a else f"audited signal: {b}" if b else ""
        for a, b in zip(faults, own_faults, strict=True)
    ]
    columns = {
        "start_s": start_s,
        "end_s": end_s,
        "predicted_bpm": bpm,
        "reference_bpm": reference_bpm,
    }
    return pd.DataFrame(columns).assign(
        task="hr", seed=0, answered=True, exclusion=pd.array(reasons, "string")
    )
