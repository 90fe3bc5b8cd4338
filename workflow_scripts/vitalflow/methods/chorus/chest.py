"""Evidence for each heart and breathing rate in one window of a radar cube.

The road shakes every part of the body alike, but the heart and lungs move each part by its own
amount. So some mixture of the parts' motions keeps the rhythm and loses the vibration.
"""

import numpy as np

from vitalflow.methods.chorus import echoes
from vitalflow.methods.chorus.rhythms import Band, band, rhythm_in_mixture, smoother, whitened
from vitalflow.methods.classical.radar_motion import circle_steps, doubled_steps
from vitalflow.prepared import Prepared

# Below this the breath's own overtones would pass for a heart.
_HEART_BAND_HZ, _BREATH_BAND_HZ = (0.7, 10.0), (0.07, 2.0)
# A beat is a short jolt, so the chest's speed has strong overtones. They fade with their
# order, as beats are uneven, and with their frequency, as a jolt takes time.
_HEART_OVERTONES = np.array([1.0, 1.0, 1.0, 0.8, 0.6, 0.5, 0.4, 0.3])[:, None]
_JOLT_HZ = 6.0
_BREATH_OVERTONES = np.array([1.0, 0.3])[:, None]
# How many reflectors there are is unknown, so each view assumes another number.
_REFLECTORS = (3, 5, 7)
_CABIN_COMPONENTS = 12
_TINY = 1e-30


def heart_evidence(recording: Prepared, frames: slice, seen: np.ndarray) -> np.ndarray:
    """(views, rates). `seen` marks the steps between two intact frames."""
    within = band(len(seen), recording.rate_hz, _HEART_BAND_HZ, "hr", len(_HEART_OVERTONES))
    overtones = _HEART_OVERTONES / (1 + (within.tone_hz / _JOLT_HZ) ** 4)
    steps, whole, parts = _views(recording, frames, seen, within)
    # Echoes that are not quite parted flutter with each breath.
    flutter = np.linalg.qr(within.cosines @ _breath_overtones(within.times_s, steps)).Q
    parts = [signals - flutter @ (flutter.T @ signals) for signals in parts]
    return np.stack([rhythm_in_mixture(within, signals, overtones) for signals in whole + parts])


def breath_evidence(recording: Prepared, frames: slice, seen: np.ndarray) -> np.ndarray:
    within = band(len(seen), recording.rate_hz, _BREATH_BAND_HZ, "rr", len(_BREATH_OVERTONES))
    _, whole, parts = _views(recording, frames, seen, within)
    return np.stack([rhythm_in_mixture(within, each, _BREATH_OVERTONES) for each in whole + parts])


def _views(
    recording: Prepared, frames: slice, seen: np.ndarray, within: Band
) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
    """The chest's steps, then two views of the whole chest and six of its parts."""
    valid = np.append(seen, False) | np.append(False, seen)
    cube = recording["cube"][frames] * valid[:, None, None, None]
    # A frozen cube would leave only rounding errors, which can look periodic.
    if not np.diff(cube, axis=0)[seen].any():
        nothing = np.zeros((len(within.hz), 1))
        return np.zeros(len(seen)), [nothing] * 2, [nothing] * 2 * len(_REFLECTORS)
    keeps_phase = recording.about["cube"] != "physdrive"
    if keeps_phase:
        steps, trust = circle_steps(cube, valid)
        cells = echoes.phase_cells(cube)
    else:
        steps, trust = doubled_steps(cube, valid, recording.about["active_share"])
        cells = echoes.physdrive_cells(cube, valid)
    trust = (trust * seen)[:, None]
    chest = _coefficients(within, steps[:, None], trust)

    if keeps_phase:
        # A static reflector's echo changes only as the radar itself shakes.
        cabin = np.diff(echoes.components(cells, _CABIN_COMPONENTS)[:, 0], axis=0)
        cabin = within.cosines @ (np.hstack([cabin.real, cabin.imag]) * trust)
        whole = [chest, chest - cabin @ np.linalg.lstsq(cabin, chest)[0]]
    else:
        whole = [chest, _speeds(within, echoes.components(cells, 1), seen)]
    parts = []
    for count in _REFLECTORS:
        separate = echoes.separated(cells, count, with_clutter=keeps_phase)
        apart = _relative_steps(within, separate, seen)
        first, more = (apart, chest) if keeps_phase else (_speeds(within, separate, seen), apart)
        parts += [first, np.hstack([_scaled(first), _scaled(more)])]
    return steps * trust[:, 0], whole, parts


def _breath_overtones(times_s: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Waves at twice and three times the phase of the chest's slow motion."""
    step_hz = 1 / (2 * (times_s[0] + times_s[-1]))
    waves = np.exp(2j * np.pi * np.outer(times_s, np.arange(step_hz, _HEART_BAND_HZ[0], step_hz)))
    overtones = np.exp(1j * np.outer(np.angle(waves @ (steps @ waves.real)), (2, 3)))
    return np.hstack([overtones.real, overtones.imag])


def _relative_steps(within: Band, parts: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Each echo's phase steps against the purest echo's. Unlike its own, they never wrap."""
    strengths = np.linalg.norm(parts, axis=1)[1:][seen] + _TINY
    shares = np.log(strengths / np.linalg.norm(strengths, axis=1, keepdims=True))
    purest = np.median(np.abs(shares - np.median(shares, axis=0)), axis=0).argmin()
    against = np.delete((parts * parts[..., [purest]].conj()).sum(axis=1), purest, axis=1)
    turns = against[1:] * against[:-1].conj()
    sizes = np.sqrt(np.abs(turns)) * seen[:, None]
    trust = np.minimum(sizes / (np.median(sizes[seen], axis=0) + _TINY), 1)
    # Doubled, since an echo without its frame's mean turns by π when the motion reverses.
    return _coefficients(within, np.angle(turns**2) / 2, trust)


def _speeds(within: Band, parts: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Once a frame's mean is gone, an echo is as strong as its reflector is fast.

    The stronger of the two Doppler bins beside zero tells which way.
    """
    lower, _, upper = parts[1:].swapaxes(0, 1)
    both = (np.abs(upper) ** 2 + np.abs(lower) ** 2).mean(axis=0) + _TINY
    towards = np.sign((np.abs(upper) ** 2 - np.abs(lower) ** 2) @ (1 / both))
    speeds = np.abs(upper - lower) / np.sqrt(both) * towards[:, None]
    return _coefficients(within, speeds, np.ones_like(speeds) * seen[:, None])


def _coefficients(within: Band, steps: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """The band's part of (steps, signals), in which doubtful steps and outliers count for less."""
    times_s = within.times_s
    slow = smoother(times_s, times_s, 0.15 / within.hz[0])
    steps = (steps - slow @ (steps * trust) / (slow @ trust + 1e-9)) * trust
    steps = within.cosines.T @ (within.cosines @ steps)
    sizes = np.linalg.norm(whitened(steps), axis=1)
    sizes = np.sqrt(smoother(times_s, times_s, 0.035) @ sizes**2)
    usual = np.median(sizes[trust.any(axis=1)]) if trust.any() else 0
    return within.cosines @ (steps * np.minimum(1.5 * usual / (sizes + _TINY), 1)[:, None])


def _scaled(signals: np.ndarray) -> np.ndarray:
    return signals / (np.linalg.norm(signals, axis=0).max() + _TINY)
