"""What the readers share in reading labels: their clock, fault codes and unreadable files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from vitalflow.datasets.faults import accessing
from vitalflow.datasets.recording import ImageFolder, Problem, Recording, VideoFile
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

# Outside these, a device is signalling a fault: HR 0 or 255, SpO2 44 or 127.
_PLAUSIBLE: dict[Signal, tuple[float, float]] = {
    "device_hr": (25, 250),
    "device_rr": (2, 90),
    "spo2": (50, 100),
}
# No sensor counts this high, and filters would overflow.
_ANY_SENSOR = (-1e15, 1e15)


@contextmanager
def reported(path: Path, problems: list[Problem] | None) -> Iterator[None]:
    """Ends the block on a damaged file and notes why, so that the other files still count."""
    try:
        with accessing(path):
            yield
    except BadData as error:
        if problems is not None:
            problems.append(Problem(path, str(error)))


def without_faults(signal: Signal, samples: np.ndarray) -> np.ndarray:
    """Fault codes become NaN. This comes before any resampling, which would smear them."""
    low, high = _PLAUSIBLE.get(signal, _ANY_SENSOR)
    return np.where((samples >= low) & (samples <= high), samples, np.nan)


def frame_clocks(recording: Recording) -> list[np.ndarray]:
    """The frame times of each readable video. A corrupt one is reported when it is prepared."""
    from vitalflow.datasets.clocks import frame_times_s

    clocks = []
    for source in recording.sources.values():
        if isinstance(source, VideoFile | ImageFolder):
            with reported(source.path, None):
                clocks.append(frame_times_s(source))
    return [times_s for times_s in clocks if len(times_s) > 1 and times_s[-1] > times_s[0]]


def per_frame_wave(samples: np.ndarray, clocks: Sequence[np.ndarray], nominal_hz: float) -> Wave:
    """Times a label that should have one value per frame. It is never stretched to fit.

    If its length matches no video, it is per-frame or at the nominal rate, whichever comes
    closer to the first video's duration.
    """
    for times_s in clocks:
        if len(times_s) == len(samples):
            return wave_at_times(times_s, samples)
    if not clocks:
        return Wave(samples, nominal_hz)
    times_s = clocks[0]
    period_s = (times_s[-1] - times_s[0]) / (len(times_s) - 1)
    duration_s = len(times_s) * period_s
    if abs(len(samples) / nominal_hz - duration_s) <= abs(len(samples) * period_s - duration_s):
        return Wave(samples, nominal_hz)
    beyond_s = times_s[-1] + period_s * np.arange(1, len(samples) - len(times_s) + 1)
    return wave_at_times(np.r_[times_s, beyond_s][: len(samples)], samples)
