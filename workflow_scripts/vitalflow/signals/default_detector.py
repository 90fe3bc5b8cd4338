"""Heart rates as the PhysDrive authors' released code labels its radar clips.

At 20 Hz the detector misses most beats, so these serve `protocol_audit` and nothing else.
"""

import numpy as np

from vitalflow.signals.reference import Reference, label_wave

NO_RATE = "the default detector finds no rate"
_RATE_HZ = 20


def detected_bpm(ecg: Reference, start_s: np.ndarray, end_s: np.ndarray) -> np.ndarray:
    """60 over the mean interval between NeuroKit2's default R peaks in each window, or NaN."""
    import neurokit2

    bpm = np.full(len(start_s), np.nan)
    for index, (start, end) in enumerate(zip(start_s, end_s, strict=True)):
        samples = label_wave(ecg, start + np.arange(round((end - start) * _RATE_HZ)) / _RATE_HZ)
        if not np.ptp(samples) > 0:
            continue
        scaled = (samples - samples.min()) / np.ptp(samples)
        try:
            peaks = neurokit2.ecg_findpeaks(scaled, sampling_rate=_RATE_HZ)["ECG_R_Peaks"]
        # Some releases raise it for a window without any QRS complex.
        except IndexError:
            continue
        if len(peaks) > 1:
            bpm[index] = 60 * _RATE_HZ / np.diff(peaks).mean()
    return bpm
