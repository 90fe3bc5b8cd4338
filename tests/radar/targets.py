"""Ideal point targets, written out from the radar equation rather than by the simulator."""

from dataclasses import replace

import numpy as np

from vitalflow.datasets.recording import RadarCapture
from vitalflow.prepared import Prepared
from vitalflow.radar.config import PHYSDRIVE, write_config
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import RadarSettings

SMALL = replace(PHYSDRIVE, loops=16, idle_us=615)


def echo(config, frames, range_m, sine=0.0, speed_m_s=0.0, levels=300.0, raised=2):
    """(frame, loop, slot, receiver, sample). The target keeps its range bin as its phase turns."""
    masks = config.transmit_masks
    frame, loop, slot, receiver, sample = np.ix_(
        range(frames),
        range(config.loops),
        range(len(masks)),
        config.receivers,
        range(config.samples),
    )
    chirp_s = (config.idle_us + config.ramp_us) / 1e6
    time_s = frame * config.frame_period_ms / 1e3 + (loop * len(masks) + slot) * chirp_s
    beat_hz = 2 * range_m * config.slope_mhz_per_us * 1e12 / 3e8
    position = np.array([{1: 0, 2: raised, 4: 4}[mask] for mask in masks])[slot] + receiver
    cycles = (
        beat_hz * sample / (config.sample_rate_ksps * 1e3)
        + 2 * speed_m_s * time_s / config.wavelength_m
        + position * sine / 2
    )
    return levels * np.exp(2j * np.pi * cycles)


def stream(samples, swapped=False):
    """The recorder's bytes, with a little noise."""
    pairs = samples.reshape(-1, 2)
    numbers = np.hstack([pairs.imag, pairs.real] if swapped else [pairs.real, pairs.imag])
    numbers += np.random.default_rng(0).uniform(-3, 3, numbers.shape)
    return numbers.round().astype("<i2").tobytes()


def save(folder, config, data, cuts=(), **span):
    write_config(folder / "radar.cfg", config)
    edges = [0, *sorted(cuts), len(data)]
    parts = tuple(folder / f"adc_data_Raw_{number}.bin" for number in range(len(edges) - 1))
    for part, begin, end in zip(parts, edges, edges[1:], strict=False):
        part.write_bytes(data[begin:end])
    return RadarCapture(parts, folder / "radar.cfg", **span)


def prepared(source, folder, **settings):
    prepare_radar(source, folder, RadarSettings(**settings))
    return Prepared(folder)
