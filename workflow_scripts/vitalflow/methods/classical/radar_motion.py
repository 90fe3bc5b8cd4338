"""The chest's motion in a stretch of a cube, as the phase turned from each frame to the next.

A displacement d turns an echo's phase by 4πd/λ. Each function gives those steps in radians,
and a weight for each that says how far it can be trusted.
"""

import numpy as np

from vitalflow.radar.transform import RANGE_BINS, ZERO_DOPPLER

Steps = tuple[np.ndarray, np.ndarray]

_CIRCLE_CELLS = 8
_DOUBLED_ANGLES = 3
_DOUBLED_RANGES = slice(RANGE_BINS // 2 - 2, RANGE_BINS // 2 + 2)
# (upper - lower) / (upper + lower) of the two Doppler bins beside zero, per bin of speed, after a
# Hamming window and removal of the frame's mean. It holds within 8 % up to 0.8 bins.
_TILT_PER_DOPPLER_BIN = 1.14
_TINY = 1e-12


def plain_steps(cube: np.ndarray, valid: np.ndarray) -> Steps:
    """The textbook's: the phase of the strongest cell at zero Doppler."""
    cells = cube[:, ZERO_DOPPLER].reshape(len(cube), -1)
    echo = cells[:, np.abs(cells[valid]).sum(axis=0).argmax()].astype(np.complex128)
    return np.angle(echo[1:] * echo[:-1].conj()), np.ones(len(echo) - 1)


def circle_steps(cube: np.ndarray, valid: np.ndarray) -> Steps:
    """For the `phase` cube, whose moving cells trace arcs around what is left of the clutter."""
    cells = cube[:, ZERO_DOPPLER].reshape(len(cube), -1).astype(np.complex128)
    cells = cells[:, np.argsort(cells[valid].var(axis=0))[-_CIRCLE_CELLS:]]
    echoes = cells - _circle_centres(cells[valid])
    turns = (echoes[1:] * echoes[:-1].conj()).sum(axis=1)
    # Where parts of the chest cancel each other, the faint sum swings round by itself.
    strength = np.abs(turns)
    usual = np.median(strength[valid[1:] & valid[:-1]])
    return np.angle(turns), np.minimum(strength / (usual + _TINY), 1)


def _circle_centres(points: np.ndarray) -> np.ndarray:
    """Of each column, by least squares on |z|² = 2 Re(z c*) + k."""
    mean = points.mean(axis=0)
    centred = (points - mean).T
    design = np.stack([centred.real, centred.imag], axis=-1)
    centre = np.linalg.pinv(design) @ (np.abs(centred[..., None]) ** 2 / 2)
    return mean + centre[:, 0, 0] + 1j * centre[:, 1, 0]


def doubled_steps(cube: np.ndarray, valid: np.ndarray, active_share: float) -> Steps:
    """For the `physdrive` cube, in which the chest is left only in the bins beside zero Doppler.

    The echo there turns by π when the motion reverses, when its magnitude falls below the mean,
    and when the crop moves one range bin. Doubling the phase hides all three, but is ambiguous
    beyond λ/8 a frame. The balance of the two bins gives a coarse speed, which settles that; where
    the two measures disagree, something else is moving, such as the jaw.
    """
    # The outermost bins are nearly silent, so their modulus is the mean that was subtracted.
    subtracted = np.median(np.abs(cube[valid, 0]))
    sides = cube[:, [ZERO_DOPPLER - 1, ZERO_DOPPLER + 1]]
    excess = np.maximum(np.abs(sides[valid]) - subtracted, 0).sum(axis=(0, 1, 3), dtype=float)
    sides = sides[:, :, np.argsort(excess)[-_DOUBLED_ANGLES:], _DOUBLED_RANGES].astype(complex)
    magnitude = np.abs(sides) + subtracted + _TINY

    # From here on, each range bin is a column.
    lower, upper = magnitude.sum(axis=2).swapaxes(0, 1)
    doppler_bins = (upper - lower) / (upper + lower) / _TILT_PER_DOPPLER_BIN
    within_frame = 2 * np.pi * doppler_bins / active_share
    coarse = (within_frame[1:] + within_frame[:-1]) / 2
    doubled = magnitude * np.exp(2j * np.angle(sides))
    turns = (doubled[1:] * doubled[:-1].conj()).sum(axis=(1, 2))
    correction = np.angle(turns * np.exp(-2j * coarse)) / 2

    usual = np.median(np.abs(within_frame[valid]), axis=0).max() + _TINY
    fastest = np.maximum(np.abs(within_frame[1:]), np.abs(within_frame[:-1]))
    agreement = 1 / (1 + (correction / (0.3 * usual)) ** 2)
    calm = 1 / (1 + (fastest / (2 * usual)) ** 4)
    weights = agreement * calm * np.abs(turns) / np.abs(turns).sum(axis=1, keepdims=True)
    total = weights.sum(axis=1)
    steps = ((coarse + correction) * weights).sum(axis=1) / total
    return steps, total
