"""Zero-phase filters along axis 0. SciPy is slow to import, so each function imports its own."""

import numpy as np


def fill_gaps(x: np.ndarray) -> np.ndarray:
    """A float64 copy with non-finite values interpolated. A column with no values becomes 0."""
    filled = np.array(x, dtype=np.float64)
    if np.isfinite(filled).all():
        return filled
    for index in np.ndindex(filled.shape[1:]):
        column = filled[(slice(None), *index)]
        known = np.isfinite(column)
        if not known.any():
            column[:] = 0
        elif not known.all():
            column[~known] = np.interp(np.flatnonzero(~known), np.flatnonzero(known), column[known])
    return filled


def detrend(x: np.ndarray, smoothing: float = 100.0) -> np.ndarray:
    """Remove the smoothness-priors trend of Tarvainen et al. (2002), in linear time.

    At 30 Hz the default cuts below about 0.5 Hz, so it must not be used on breathing.
    """
    from scipy.linalg import solveh_banded

    x = np.asarray(x, dtype=np.float64)
    if len(x) < 3:
        return np.zeros_like(x)
    # The lower bands of I + λ²DᵀD, where each row of D is (1, -2, 1).
    rows = np.full(len(x) - 2, smoothing**2)
    bands = np.stack([np.convolve(rows, taps) for taps in ([1, 4, 1], [-2, -2, 0], [1, 0, 0])])
    bands[0] += 1
    # Without the offset, a constant gives exactly zero.
    columns = (x - x[0]).reshape(len(x), -1)
    return (columns - solveh_banded(bands, columns, lower=True)).reshape(x.shape)


def band_pass(
    x: np.ndarray, rate_hz: float, low_hz: float, high_hz: float, order: int
) -> np.ndarray:
    """A Butterworth filter run forwards and backwards. An edge past Nyquist is left open."""
    from scipy.signal import butter, sosfiltfilt

    if high_hz < rate_hz / 2:
        sections = butter(order, (low_hz, high_hz), "bandpass", fs=rate_hz, output="sos")
    else:
        sections = butter(order, low_hz, "highpass", fs=rate_hz, output="sos")
    return sosfiltfilt(sections, x, axis=0, padlen=min(3 * (2 * order + 1), len(x) - 1))


def fourier_band_pass(x: np.ndarray, rate_hz: float, low_hz: float, high_hz: float) -> np.ndarray:
    """An eighth-order roll-off at each edge of the band, for one channel and without SciPy."""
    # Point reflection continues a drift, where zeros or a mirror would add a step or a kink.
    pad = round(4 * rate_hz / low_hz)
    size = 1 << (len(x) + 2 * pad).bit_length()
    padded = np.pad(x, (pad, size - len(x) - pad), "reflect", reflect_type="odd")
    spectrum = np.fft.rfft(padded - np.linspace(padded[0], padded[-1], size))
    hz = np.fft.rfftfreq(size, 1 / rate_hz)
    above_low = (hz / low_hz) ** 8
    gain = above_low / (1 + above_low) / (1 + (hz / high_hz) ** 8)
    return np.fft.irfft(spectrum * gain)[pad : pad + len(x)]
