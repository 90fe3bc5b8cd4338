"""Arithmetic on many spans of one array at once. A span holds `first` but not `stop`."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vitalflow.signals.series import Wave

_BATCH_SAMPLES = 1 << 15


def sample_spans(
    wave: Wave, start_s: np.ndarray, end_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each window's samples, cut to those that the wave has."""
    edges = np.rint((np.stack([start_s, end_s]) - wave.start_s) * wave.rate_hz)
    first, stop = np.clip(edges, 0, len(wave.samples)).astype(int)
    return first, np.maximum(first, stop)


def without_holes(filtered: Wave, source: Wave) -> Wave:
    """A filtered copy of every n-th sample of `source`, with zeros where that was missing."""
    known = np.isfinite(source.samples[:: round(source.rate_hz / filtered.rate_hz)])
    return Wave((filtered.samples.T * known).T, filtered.rate_hz, filtered.start_s)


def span_sums(values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    return totals[stop] - totals[first]


def ratio(above: np.ndarray, below: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    """A quotient, with `otherwise` wherever the divisor is not positive."""
    out = np.full(np.broadcast(above, below).shape, otherwise)
    return np.divide(above, below, out=out, where=below > 0)


def around(values: np.ndarray, reach: int) -> np.ndarray:
    """Each value with its neighbours on both sides, as (values, 2 * reach + 1)."""
    return sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)


def runs(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spans over which `mask` is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]


def long_runs(mask: np.ndarray, least: float) -> np.ndarray:
    """`mask` without its runs of fewer than `least` values."""
    first, stop = runs(mask)
    kept = mask.copy()
    kept[mask] = np.repeat(stop - first >= least, stop - first)
    return kept


def tile(
    start: np.ndarray, end: np.ndarray, longest: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut each span into equal tiles: which span each belongs to, its start and its end."""
    counts = np.maximum(1, np.ceil((end - start) / longest - 1e-6)).astype(int)
    owner = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    length = ((end - start) / counts)[owner]
    return owner, start[owner] + place * length, start[owner] + (place + 1) * length


def batches(first: np.ndarray, stop: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Groups of equally long spans: their numbers, and their (spans, samples) indices."""
    lengths = stop - first
    for length in np.unique(lengths[lengths > 0]):
        alike = np.flatnonzero(lengths == length)
        size = max(1, _BATCH_SAMPLES // length)
        for offset in range(0, len(alike), size):
            chosen = alike[offset : offset + size]
            yield chosen, first[chosen, None] + np.arange(length)
