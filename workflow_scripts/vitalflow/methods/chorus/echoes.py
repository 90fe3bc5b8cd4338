"""From a window of a radar cube to the separate echoes of the parts of the body."""

import numpy as np

from vitalflow.radar.transform import ANGLE_BINS, ANGLE_FFT_POINTS, ZERO_DOPPLER

_ANTENNAS = 8
# The angle bins are transforms of eight antennas, so they lie in the span of the first eight of
# these columns, wherever the crop starts.
_ANGLE_BASIS = np.linalg.svd(
    np.exp(-2j * np.pi * np.outer(range(ANGLE_BINS), range(_ANTENNAS)) / ANGLE_FFT_POINTS)
)[0]
_POSSIBLE, _IMPOSSIBLE = _ANGLE_BASIS[:, :_ANTENNAS], _ANGLE_BASIS[:, _ANTENNAS:]
_ROUNDS, _ORTHOGONAL_ROUNDS = 30, 21
_TINY = 1e-30


def phase_cells(cube: np.ndarray) -> np.ndarray:
    """(frames, 1, cells) of a `phase` cube, at zero Doppler."""
    cells = cube[:, ZERO_DOPPLER].swapaxes(1, 2) @ _POSSIBLE.conj()
    return cells.reshape(len(cube), 1, -1)


def physdrive_cells(cube: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """(frames, Doppler 3, cells) of a `physdrive` cube, with its scaling and its crop undone."""
    rows = cube.swapaxes(2, 3).astype(complex)
    slow = _unstandardised(rows[:, ZERO_DOPPLER - 1 : ZERO_DOPPLER + 2], quiet=rows[valid, 0])
    return _aligned(slow @ _POSSIBLE.conj())


def _unstandardised(rows: np.ndarray, quiet: np.ndarray) -> np.ndarray:
    """Add back the mean that was taken from every magnitude, for rows of angle bins.

    A small value was either just above the mean, or below it and so turned by π. Only the right
    choice throughout a row gives angle bins that eight antennas could have made. That is ill
    conditioned, so some weak cells stay wrong.
    """
    # In the outermost Doppler bin, nearly every cell was below the mean.
    misfit, per_mean = quiet @ _IMPOSSIBLE.conj(), _unit(quiet) @ _IMPOSSIBLE.conj()
    mean = np.median(np.vecdot(per_mean, misfit).real / (np.vecdot(per_mean, per_mean).real + 1e-9))
    if not mean > 0:
        return rows
    projection = _IMPOSSIBLE @ _IMPOSSIBLE.conj().T
    directions = _unit(rows)
    normal = (directions.conj()[..., None] * projection * directions[..., None, :]).real
    above = np.abs(rows) > 1.001 * mean
    firmness = np.where(above, 1e3, 1e-9)
    pull = np.where(above, firmness, -firmness)
    pull -= (directions.conj() * (rows @ projection.T)).real / mean
    signs = np.linalg.solve(normal + firmness[..., None] * np.eye(ANGLE_BINS), pull[..., None])
    # In a row with no large value, the solution is right only up to a factor of either sign.
    signs = np.sign(np.abs(rows) + mean * signs[..., 0])
    either = rows + mean * np.stack([signs, -signs]) * directions
    first, second = np.linalg.norm(either @ _IMPOSSIBLE.conj(), axis=-1, keepdims=True)
    return np.where(first <= second, *either)


def _aligned(rows: np.ndarray) -> np.ndarray:
    """The crop jumps by a range bin whenever another echo is strongest. Shift each frame back."""
    frames, dopplers, ranges, _ = rows.shape
    shifted = np.stack([rows[:, :, first : first + ranges - 2] for first in range(3)])
    shifted = shifted.reshape(3, frames, dopplers, -1)
    alike = shifted / (np.linalg.norm(shifted[1], axis=(1, 2), keepdims=True) + _TINY)
    shifts = np.ones(frames, int)
    for _ in range(2):
        usual = _axes(alike[shifts, range(frames)])[:, 0]
        shifts = (np.abs(alike @ usual) ** 2).sum(axis=2).argmax(axis=0)
    return shifted[shifts, range(frames)]


def _axes(cells: np.ndarray) -> np.ndarray:
    """Columns that turn cells into their principal components, strongest first, at unit energy."""
    snapshots = cells.reshape(-1, cells.shape[-1])
    energies, axes = np.linalg.eigh(snapshots.conj().T @ snapshots)
    return (axes / np.sqrt(np.abs(energies) + 1e-12 * energies[-1] + _TINY))[:, ::-1]


def components(cells: np.ndarray, count: int) -> np.ndarray:
    """(frames, Doppler, count). The weak ones hold the cabin's echoes, free of the chest's."""
    return cells @ _axes(cells)[:, :count]


def separated(cells: np.ndarray, count: int, with_clutter: bool) -> np.ndarray:
    """(frames, Doppler, count) echoes, by the constant-modulus algorithm.

    One reflector's echo turns but keeps its strength, while a mixture of several flutters.
    `with_clutter` says that a constant has been added to each. Where each frame's mean was taken
    away instead, all echoes swell together with the body's speed.
    """
    strength = np.linalg.norm(cells, axis=2, keepdims=True)
    if with_clutter:
        mean = cells[strength[:, 0, 0] > 0].mean(axis=0)
        mixed = components((cells - mean) * (strength > 0), count)
        shape = np.sign(strength)
        known = np.concatenate([mixed, shape / np.linalg.norm(shape)], axis=2)
        basis = known
    else:
        # Or the few fastest frames would decide.
        shape = np.minimum(strength / (np.median(strength[:, 0]) + _TINY), 1)
        tamed = cells * (shape / (strength + _TINY))
        axes = _axes(tamed)[:, :count]
        known, basis = cells @ axes, tamed @ axes
    basis, shape = basis.reshape(-1, basis.shape[2]), shape.reshape(-1, 1)
    unmixing = np.eye(basis.shape[1], count, dtype=complex)
    for turn in range(_ROUNDS):
        unmixing = basis.conj().T @ (shape * _unit(basis @ unmixing))
        # Kept apart at first, so that they do not all settle on the strongest reflector.
        if turn < _ORTHOGONAL_ROUNDS:
            left, _, right = np.linalg.svd(unmixing, full_matrices=False)
            unmixing = left @ right
    return known @ unmixing


def _unit(values: np.ndarray) -> np.ndarray:
    return values / (np.abs(values) + _TINY)
