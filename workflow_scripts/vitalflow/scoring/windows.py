"""Each window's reference rate, or the reason why it cannot be scored. No method bears on it."""

import numpy as np
import pandas as pd

from vitalflow.names import Signal, Task
from vitalflow.prepared import Prepared
from vitalflow.scoring.protocol import Protocol
from vitalflow.signals.default_detector import NO_RATE, detected_bpm
from vitalflow.signals.reference import Reference, label_wave, reference_rates
from vitalflow.signals.series import Wave
from vitalflow.signals.toolbox import toolbox_rates
from vitalflow.signals.windows import cut, grid, share

CLOCK_GAP = "clock gap"
# The shortest recordings that are scored as a whole.
_SHORTEST_S = {"hr": 4.0, "rr": 15.0}
NO_WINDOWS = pd.DataFrame(
    {name: pd.Series(dtype=float) for name in ("start_s", "end_s", "reference_bpm")}
    | {
        name: pd.Series(dtype="string")
        for name in ("subject", "recording", "task", "reference_source", "exclusion")
    }
    | {"has_signal": pd.Series(dtype=bool), "reference_wave": pd.Series(dtype=object)}
)


def reference_windows(
    recording: Prepared, task: Task, signal: Signal, reference: Reference | None, protocol: Protocol
) -> pd.DataFrame:
    long_enough = recording.duration_s >= _SHORTEST_S[task]
    start_s, end_s = grid(recording.duration_s, protocol.window_s(task))
    start_s, end_s = (start_s, end_s) if long_enough else (start_s[:0], end_s[:0])
    bpm, exclusion = np.full(len(start_s), np.nan), np.full(len(start_s), "no reference", object)
    waves: list[np.ndarray | None] = [None] * len(start_s)
    if reference is not None and len(start_s):
        bpm, reasons = reference_rates(reference, start_s, end_s)
        exclusion = reasons.astype(object)
        if signal in ("pulse", "ecg", "breath"):
            samples = label_wave(reference, np.arange(recording.frames) / recording.rate_hz)
            wave = Wave(samples.astype(np.float32), recording.rate_hz)
            waves = [cut(wave, *span) for span in zip(start_s, end_s, strict=True)]
            # An ECG's spectrum does not peak at the heart rate, and the toolbox never reads one.
            if protocol.readout == "toolbox" and signal != "ecg":
                bpm = toolbox_rates(wave, task, start_s, end_s).bpm
    exclusion[(exclusion == "") & np.isnan(bpm)] = "reference missing"
    exclusion[share(recording.flags("gap"), recording.rate_hz, start_s, end_s) > 0] = CLOCK_GAP
    seen = share(recording.flags("valid"), recording.rate_hz, start_s, end_s)
    return pd.DataFrame(
        {
            "start_s": start_s,
            "end_s": end_s,
            "task": task,
            "reference_source": signal,
            "reference_bpm": np.where(exclusion == "", bpm, np.nan),
            "exclusion": pd.array(exclusion, dtype="string"),
            "has_signal": seen >= protocol.min_signal_share,
            "reference_wave": pd.Series(waves, dtype=object),
        }
    )


def with_default_detector(windows: pd.DataFrame, ecg: Reference | None) -> pd.DataFrame:
    """The windows with the PhysDrive authors' labels, which pass no quality gate."""
    windows = windows.assign(reference_source="default_detector")
    if ecg is None:
        return windows
    bpm = detected_bpm(ecg, windows["start_s"].to_numpy(), windows["end_s"].to_numpy())
    exclusion = np.select(
        [windows["exclusion"].to_numpy(str) == CLOCK_GAP, np.isnan(bpm)], [CLOCK_GAP, NO_RATE], ""
    )
    return windows.assign(
        reference_bpm=np.where(exclusion == "", bpm, np.nan),
        exclusion=pd.array(exclusion, "string"),
    )
