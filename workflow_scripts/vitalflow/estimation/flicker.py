"""Tells a flickering light from a pulse: the light also falls on what lies beside the face."""

import numpy as np

from vitalflow.prepared import Prepared
from vitalflow.signals.filters import fourier_band_pass
from vitalflow.signals.periodicity import clarity
from vitalflow.signals.readout import RHYTHMS
from vitalflow.signals.series import Rates
from vitalflow.signals.spans import ratio

# Patches down the left and right edges of the crop, clear of the ears.
_PATCHES_A_SIDE, _STRIP_PX = 4, 14
_BAND_HZ = (0.4, 5.0)
# A patch flickers if it swings with the skin, by this share as much, and this clearly.
_LEAST_GAIN, _LEAST_CLARITY = 0.3, 0.25


def flickers(recording: Prepared, pulse: Rates) -> np.ndarray:
    """For each window, whether its rhythm is found beside the face too."""
    found = np.zeros(len(pulse.bpm), bool)
    for index in np.flatnonzero(np.isfinite(pulse.bpm)):
        span_s = pulse.start_s[index], pulse.end_s[index]
        frames = slice(*(round(time_s * recording.rate_hz) for time_s in span_s))
        found[index] = _flickers(recording, frames, pulse.bpm[index] / 60)
    return found


def _flickers(recording: Prepared, frames: slice, hz: float) -> bool:
    rate_hz, skin = recording.rate_hz, _swings(recording["traces"][frames], recording.rate_hz)
    probe = np.hanning(skin.shape[1]) * np.exp(
        -2j * np.pi * hz * np.arange(skin.shape[1]) / rate_hz
    )
    channel = np.abs(skin @ probe).argmax()
    in_skin = skin[channel] @ probe
    left, _, width, _ = np.median(recording["boxes"][frames], axis=0)
    crops = recording["crops"][frames, :, :, channel]
    margin = width * _STRIP_PX / crops.shape[2] / 2
    # Beyond the frame a crop repeats the frame's edge, which may be skin.
    strips = [crops[..., :_STRIP_PX]] if left + margin > 0 else []
    if left + width - margin < recording.about["source_size_px"][0]:
        strips.append(crops[..., -_STRIP_PX:])

    def side_flickers(strip: np.ndarray) -> bool:
        patches = _swings(strip.reshape(len(strip), _PATCHES_A_SIDE, -1).mean(axis=2), rate_hz)
        follows = (patches @ probe * in_skin.conj()).real > _LEAST_GAIN * abs(in_skin) ** 2
        clear = clarity(patches, rate_hz, RHYTHMS["hr"], np.full(len(patches), hz))
        return bool((follows & (clear > _LEAST_CLARITY)).any())

    # On one side alone it may be a hand, or the cheek of a turned head.
    return bool(strips) and all(map(side_flickers, strips))


def _swings(levels: np.ndarray, rate_hz: float) -> np.ndarray:
    """From (frames, series) levels to their (series, frames) relative changes in the band."""
    relative = ratio(levels, levels.mean(axis=0), 1.0) - 1
    return np.stack([fourier_band_pass(series, rate_hz, *_BAND_HZ) for series in relative.T])
