"""The mean rate of a smooth, roughly periodic wave, for a batch of (windows, samples)."""

from dataclasses import dataclass

import numpy as np

from vitalflow.signals.spans import ratio

# A peak at a half or a third of the highest one is the fundamental if it has this share of the
# highest one's power, and stands this far above the band's median.
_FUNDAMENTAL_SHARE = 0.1
_FUNDAMENTAL_CONTRAST = 15.0
# The standard deviation of the band in which the phase is followed, as a share of the rate.
_FOLLOWED_BAND = 0.22
TILT = 1.0
TAPER = 0.5


@dataclass(frozen=True)
class Rhythm:
    """What is known beforehand of a heart or of breathing."""

    low_hz: float
    high_hz: float
    # The usual window. Over a longer one the rate wanders, so peaks get no narrower.
    steady_s: float
    shortest_s: float


def power_spectra(windows: np.ndarray, rate_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies and finely sampled powers, under a Tukey taper."""
    samples = windows.shape[-1]
    from_edge = 0.5 - np.abs((np.arange(samples) + 0.5) / samples - 0.5)
    taper = np.sin(np.pi * np.minimum(from_edge / TAPER, 0.5)) ** 2
    size = 1 << (4 * samples).bit_length()
    spectra = np.fft.rfft(windows * taper, size)
    return np.fft.rfftfreq(size, 1 / rate_hz), spectra.real**2 + spectra.imag**2


def vertex_offset(before: np.ndarray, at: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Where a parabola through three samples peaks, in samples from the middle one."""
    return np.clip(ratio(after - before, 2 * (2 * at - before - after), 0.0), -0.5, 0.5)


def highest_peak(values: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The fractional place and the height of each row's highest allowed local maximum.

    A row that has none gives its first allowed place and a height of zero.
    """
    before, at, after = values[:, :-2], values[:, 1:-1], values[:, 2:]
    heights = np.where((at >= before) & (at > after), np.maximum(at, 0), 0)
    best = np.arange(len(values)), np.where(allowed[..., 1:-1], heights, -1).argmax(axis=1)
    return best[1] + 1 + vertex_offset(before[best], at[best], after[best]), heights[best]


def read_smooth(
    windows: np.ndarray, rate_hz: float, rhythm: Rhythm
) -> tuple[np.ndarray, np.ndarray]:
    """The mean rate in Hz and the confidence of each window, which is already free of drift."""
    duration_s = windows.shape[1] / rate_hz
    hz, power = power_spectra(windows, rate_hz)
    width_hz = 1 / min(duration_s, rhythm.steady_s)
    peak_hz = _fundamental_hz(hz, power, rhythm, width_hz)
    share = _periodic_share(hz, power, peak_hz, rhythm, width_hz)
    # In noise the phase slips by whole cycles, and the spectral peak is the better guess.
    trust = np.clip((share - 0.3) / 0.3, 0, 1)
    mean_hz = peak_hz + trust * _mean_offset_hz(windows, rate_hz, peak_hz)
    # A short window has few independent frequencies, so noise more often looks periodic.
    confidence = 1 - (1 - share) ** min(1, duration_s / rhythm.steady_s)
    return mean_hz, confidence


def _fundamental_hz(
    hz: np.ndarray, power: np.ndarray, rhythm: Rhythm, width_hz: float
) -> np.ndarray:
    in_band = (hz >= rhythm.low_hz - width_hz / 3) & (hz <= rhythm.high_hz + width_hz / 3)
    # Motion and light are strongest at low frequencies, so a peak there counts for less.
    place, _ = highest_peak(power * hz**TILT, in_band)
    top_hz = place * hz[1]
    top_power = power[np.arange(len(power)), np.rint(place).astype(int)]
    needed = np.maximum(
        _FUNDAMENTAL_SHARE * top_power, _FUNDAMENTAL_CONTRAST * np.median(power[:, in_band], axis=1)
    )
    best_hz = top_hz
    for harmonic in (2, 3):
        near = in_band & (np.abs(hz - top_hz[:, None] / harmonic) <= 0.4 * width_hz)
        place, height = highest_peak(power, near)
        found = near.any(axis=1) & (height > np.minimum(needed, top_power))
        best_hz = np.where(found, place * hz[1], best_hz)
    return best_hz


def _periodic_share(
    hz: np.ndarray, power: np.ndarray, peak_hz: np.ndarray, rhythm: Rhythm, width_hz: float
) -> np.ndarray:
    """The share of the band's power at the rate and its harmonics, beyond what chance gives."""
    in_band = (hz >= rhythm.low_hz - width_hz) & (hz <= rhythm.high_hz + width_hz)
    hz, power, peak_hz = hz[in_band], power[:, in_band], peak_hz[:, None]
    harmonic = np.maximum(1, np.rint(hz / peak_hz))
    distance = np.abs(hz - harmonic * peak_hz)
    at_harmonic = distance <= np.maximum(1.2 * width_hz, 0.06 * peak_hz) * np.sqrt(harmonic)
    at_rate = at_harmonic & (harmonic == 1)
    shares = []
    for weighted in (power, power * hz**2):
        signal = (weighted * at_rate).sum(axis=1)
        noise = (weighted * ~at_harmonic).sum(axis=1)
        shares.append(ratio(signal, signal + noise, 0.0))
    return np.min(shares, axis=0)


def _mean_offset_hz(windows: np.ndarray, rate_hz: float, peak_hz: np.ndarray) -> np.ndarray:
    """How far the mean rate lies from the peak, by following the fundamental's phase.

    A spectral peak favours the middle of the window and the commonest rate, whereas a count of
    beats weighs every moment alike.
    """
    samples = windows.shape[1]
    size = 1 << (2 * samples).bit_length()
    peak_hz = peak_hz[:, None]
    relative = np.fft.rfftfreq(size, 1 / rate_hz) / peak_hz - 1
    spectra = np.fft.rfft(windows, size) * np.exp(-0.5 * (relative / _FOLLOWED_BAND) ** 2)
    analytic = np.fft.ifft(spectra, size)[:, :samples]
    step_hz = np.angle(analytic[:, 1:] * analytic[:, :-1].conj()) * rate_hz / (2 * np.pi)
    # The filter is unsettled within a cycle of either end, and the phase is void in a hole.
    places = np.arange(1, samples)
    settled = np.minimum(places, samples - places) >= rate_hz / peak_hz
    settled &= windows[:, 1:] != 0
    return ratio(((step_hz - peak_hz) * settled).sum(axis=1), settled.sum(axis=1), 0.0)
