"""The mean rate of a smooth, roughly periodic wave, for a batch of (windows, samples)."""

from dataclasses import dataclass

import numpy as np

from vitalflow.signals.spans import ratio

# A peak at a half or a third of the highest one is the fundamental if it has this share of the
# highest one's power, and stands this far above the band's median.
_FUNDAMENTAL_SHARE = 0.12
_FUNDAMENTAL_CONTRAST = 10.0
# The standard deviation of the band in which the phase is followed, as a share of the rate.
_FOLLOWED_BAND = 0.22
# Power just past the band's edge counts this many times against a peak beside it, which may be
# only a ripple on the flank of something outside.
_FLANK_WEIGHT = 3.0
# The share of a window, at each end, that is faded.
_TAPER = 0.2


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
    taper = np.sin(np.pi / 2 * np.minimum(from_edge / _TAPER, 1)) ** 2
    size = 1 << (3 * samples).bit_length()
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
    heights = np.where((at >= before) & (at > after) & allowed[..., 1:-1], np.maximum(at, 0), 0)
    best = np.arange(len(values)), np.where(allowed[..., 1:-1], heights, -1).argmax(axis=1)
    return best[1] + 1 + vertex_offset(before[best], at[best], after[best]), heights[best]


def mean_rate_hz(windows: np.ndarray, rate_hz: float, rhythm: Rhythm) -> np.ndarray:
    """The mean rate of each window, which is already free of drift."""
    spectra = _Spectra(windows, rate_hz, rhythm)
    peak_hz = spectra.fundamental_hz()
    # In noise the phase slips by whole cycles, and the spectral peak is the better guess.
    # A rate that changes within the window is no noise, though its power is spread more widely.
    steady = spectra.share_at(peak_hz, tilt=0)
    changing = spectra.share_at(peak_hz, tilt=0, spread=0.3)
    trust = np.clip(np.maximum((steady - 0.3) / 0.3, (changing - 0.7) / 0.15), 0, 1)
    return peak_hz + trust * mean_offset_hz(windows, rate_hz, peak_hz)


def clarity(windows: np.ndarray, rate_hz: float, rhythm: Rhythm, hz: np.ndarray) -> np.ndarray:
    """From 0 to 1, how far each window is one rhythm at the given rate and not noise."""
    spectra = _Spectra(windows, rate_hz, rhythm)
    # A peak must stand out both of white noise and of a random walk.
    share = np.minimum(spectra.share_at(hz, tilt=0), spectra.share_at(hz, tilt=2))
    # The longer the window, the more rarely noise reaches a given share.
    length = windows.shape[1] / rate_hz / rhythm.steady_s
    return 1 - (1 - share) ** min(length, length**0.4)


def mean_offset_hz(windows: np.ndarray, rate_hz: float, peak_hz: np.ndarray) -> np.ndarray:
    """How far the mean rate lies from the peak, by following the fundamental's phase.

    A spectral peak favours the middle of the window and the commonest rate, whereas a count of
    beats weighs every moment alike.
    """
    samples = windows.shape[1]
    size = 1 << (3 * samples // 2).bit_length()
    peak_hz = peak_hz[:, None]
    # A fast heart strays by no more beats a minute than a slow one, and a wider band adds noise.
    scale_hz = np.minimum(peak_hz, 1.1)
    relative = (np.fft.rfftfreq(size, 1 / rate_hz) - peak_hz) / scale_hz
    spectra = np.fft.rfft(windows, size) * np.exp(-0.5 * (relative / _FOLLOWED_BAND) ** 2)
    analytic = np.fft.ifft(spectra, size)[:, :samples]
    step_hz = np.angle(analytic[:, 1:] * analytic[:, :-1].conj()) * rate_hz / (2 * np.pi)
    # The filter is unsettled near either end, and the phase is void in a hole.
    places = np.arange(1, samples)
    settled = np.minimum(places, samples - places) >= rate_hz / scale_hz
    settled &= windows[:, 1:] != 0
    return ratio(((step_hz - peak_hz) * settled).sum(axis=1), settled.sum(axis=1), 0.0)


class _Spectra:
    def __init__(self, windows: np.ndarray, rate_hz: float, rhythm: Rhythm) -> None:
        self.rhythm = rhythm
        self.width_hz = 1 / min(windows.shape[1] / rate_hz, rhythm.steady_s)
        hz, power = power_spectra(windows, rate_hz)
        bins = np.searchsorted(hz, rhythm.high_hz + 4 * self.width_hz)
        self.hz, self.power = hz[:bins], power[:, :bins]

    def fundamental_hz(self) -> np.ndarray:
        hz, power, margin_hz = self.hz, self.power, self.width_hz / 3
        in_band = (hz >= self.rhythm.low_hz - margin_hz) & (hz <= self.rhythm.high_hz + margin_hz)
        in_band[0] = False
        # Motion and light are strongest at low frequencies, so a peak there counts for less.
        place, _ = highest_peak(power * np.sqrt(hz), in_band)
        top_hz = place * hz[1]
        top_power = power[np.arange(len(power)), np.rint(place).astype(int)]
        floor = np.median(power[:, in_band], axis=1)
        needed = np.clip(_FUNDAMENTAL_CONTRAST * floor, _FUNDAMENTAL_SHARE * top_power, top_power)
        best_hz = top_hz
        for harmonic in (2, 3):
            near = in_band & (np.abs(hz - top_hz[:, None] / harmonic) <= margin_hz)
            # Fewer cycles than this cannot be told from a drift.
            place, height = highest_peak(power, near & (hz >= 2.5 * self.width_hz))
            best_hz = np.where(height > needed, place * hz[1], best_hz)
        return best_hz

    def share_at(self, rate_hz: np.ndarray, tilt: int, spread: float = 0.06) -> np.ndarray:
        """The rate's share of the power, weighted by frequency to the power of `tilt`.

        The second harmonic counts neither way. Higher ones count as noise, or else a train of
        spikes, such as a video's key frames leave, would pass for a pulse.
        """
        hz, rate_hz, width_hz = self.hz, rate_hz[:, None], self.width_hz
        in_band = (hz >= self.rhythm.low_hz - width_hz) & (hz <= self.rhythm.high_hz + width_hz)
        distance_hz = np.abs(hz - rate_hz)
        at_rate = distance_hz <= np.maximum(1.1 * width_hz, spread * rate_hz)
        flank = _FLANK_WEIGHT * (distance_hz <= 3.5 * width_hz)
        power = self.power * hz**tilt * np.where(in_band | at_rate, 1, flank)
        at_double = np.abs(hz - 2 * rate_hz) <= np.maximum(1.1 * width_hz, 0.08 * rate_hz)
        return ratio(np.vecdot(power, at_rate), np.vecdot(power, at_rate | ~at_double), 0.0)
