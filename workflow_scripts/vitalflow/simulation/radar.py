"""FMCW echoes of a simulated cabin, as a raw capture or as one of PhysDrive's public clips."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from io import BytesIO
from pathlib import Path

import numpy as np

from vitalflow.radar.capture import PACKET_BYTES, to_stream
from vitalflow.radar.config import PHYSDRIVE, RadarConfig, write_config
from vitalflow.radar.cube import CubeBuilder
from vitalflow.simulation.radar_cabin import Cabin
from vitalflow.simulation.scene import Scene

# 30 dB a sample from a chest at 0.7 m. The radar equation gives 25-35 dB (12 dBm, 10 dBi each way,
# -15 dBsm, a 15 dB noise figure over 4 MHz, up to 10 dB of losses), and a real 60 GHz capture at
# that distance has 36 dB over 7 levels of noise.
_CHEST_LEVELS = 221.0
_NOISE_LEVELS = 7.0
# By transmitter mask, in half wavelengths.
_TRANSMITTER_POSITIONS = {1: 0, 2: 2, 4: 4}
_BATCH_BYTES = 2**19


def physdrive_cube(scene: Scene, loops: int) -> np.ndarray:
    """A public clip's (frames, 2, 8, 16, 8) array. 16 loops are enough to resemble all 128."""
    # The cube makes no use of the raised transmitter.
    config = _stretched(loops, transmit_masks=(1, 4))
    builder = CubeBuilder(config, "physdrive", "real_first", BytesIO())
    for frames in _echoes(scene, config):
        builder.add(frames, np.ones(len(frames), bool))
    cube = np.concatenate(list(builder.finish().blocks))
    return np.stack([cube.real, cube.imag], axis=1, dtype=np.float64)


def write_capture(scene: Scene, folder: Path, loops: int, part_bytes: int, start: datetime) -> None:
    """The recorder's numbered parts and log, and the waveform as `radar.cfg`."""
    config = _stretched(loops, PHYSDRIVE.transmit_masks)
    write_config(folder / "radar.cfg", config)
    for stale in folder.glob("adc_data_Raw_*.bin"):
        stale.unlink()
    written = 0
    for frames in _echoes(scene, config):
        data = frames.clip(-(2**15), 2**15 - 1).round().astype("<i2").tobytes()
        while data:
            part, used = divmod(written, part_bytes)
            with (folder / f"adc_data_Raw_{part}.bin").open("ab") as file:
                written += file.write(data[: part_bytes - used])
            data = data[part_bytes - used :]
    _write_log(folder / "adc_data_Raw_LogFile.csv", written, part_bytes, start, scene.duration_s)


def _stretched(loops: int, transmit_masks: tuple[int, ...]) -> RadarConfig:
    """PhysDrive's waveform, idling between fewer chirps so that its velocity bins stay the same."""
    period_us = 1e6 * PHYSDRIVE.active_s / (loops * len(transmit_masks))
    idle_us = round(period_us - PHYSDRIVE.ramp_us, 2)
    return replace(PHYSDRIVE, loops=loops, transmit_masks=transmit_masks, idle_us=idle_us)


def _phasor(cycles: np.ndarray) -> np.ndarray:
    angle = (2 * np.pi * (cycles - np.rint(cycles))).astype(np.float32)
    return np.cos(angle) + 1j * np.sin(angle)


def _gaussian(rng: np.random.Generator, shape: tuple[int, ...], deviation: float) -> np.ndarray:
    """By Box and Muller's method, which in float32 is twice as fast as `standard_normal`."""
    uniform = rng.random((2, math.prod(shape) // 2), np.float32)
    radius = np.sqrt(-2 * deviation**2 * np.log(1 - uniform[0]))
    angle = 2 * np.pi * uniform[1]
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)]).reshape(shape)


def _echoes(scene: Scene, config: RadarConfig) -> Iterator[np.ndarray]:
    """Batches of frames in the recorder's layout, in its levels but not yet rounded."""
    cabin, rng = Cabin(scene), scene.rng("receiver")
    loops, slots = config.frame_shape[:2]
    chirps_s = np.arange(loops * slots).reshape(loops, slots) * config.chirp_period_s
    positions = np.add.outer(
        [_TRANSMITTER_POSITIONS[mask] for mask in config.transmit_masks], config.receivers
    )
    at_antenna = _phasor(positions[..., None] * cabin.sine / 2)
    at_antenna *= _CHEST_LEVELS * cabin.echo
    # Counted from the middle of the sweep, where the wavelength is taken.
    sweep = np.arange(config.samples) / config.samples - 0.5
    # Fewer loops average less noise away, so each gets less of it. Half is in I, and half in Q.
    noise_levels = _NOISE_LEVELS * math.sqrt(loops / PHYSDRIVE.loops / 2)

    # A few millimetres move a beat tone by a hundredth of a bin, but a swaying head moves it more,
    # so tones follow each frame and phases each chirp.
    frames_s = np.arange(round(scene.duration_s * config.rate_hz)) / config.rate_hz
    step = max(1, _BATCH_BYTES // config.frame_bytes)
    for first in range(0, len(frames_s), step):
        ranges_m = cabin.ranges_m(frames_s[first : first + step, None, None] + chirps_s)
        count = len(ranges_m)
        tones = _phasor(ranges_m[:, loops // 2, 0, :, None] / config.range_bin_m * sweep)
        echoes = _phasor(2 * ranges_m / config.wavelength_m)[..., None, :] * at_antenna
        # A complex product written as a real one, whose result is already in the stream's layout.
        layout = to_stream(np.stack([tones, 1j * tones], axis=2)).reshape(count, -1, 2 * len(sweep))
        frames = echoes.view(np.float32).reshape(count, -1, layout.shape[1]) @ layout
        frames += _gaussian(rng, frames.shape, noise_levels)
        yield frames.reshape(count, *config.frame_shape)


def _write_log(
    path: Path, stream_bytes: int, part_bytes: int, start: datetime, duration_s: float
) -> None:
    packets = math.ceil(stream_bytes / PACKET_BYTES)
    end = start + timedelta(seconds=duration_s)
    whole_seconds = (end.replace(microsecond=0) - start.replace(microsecond=0)).total_seconds()
    lines = [
        "Start record configuration : ",
        ",",
        "Log mode : Raw",
        "LVDS lane mode : 2 lane",
        "Record stop mode : Infinite",
        f"Max file size (MB) : {math.ceil(part_bytes / 2**20)},",
        "",
        "Raw Data :",
        "Out of sequence count - 0",
        "Out of sequence seen from 0 to 0",
        "First Packet ID - 1",
        f"Last Packet ID - {packets}",
        f"Number of received packets - {packets}",
        "Number of zero filled packets - 0",
        "Number of zero filled bytes - 0",
        f"Capture start time - {start.ctime()}",
        f"Capture end time - {end.ctime()}",
        f"Duration(sec) - {whole_seconds:.0f}",
    ]
    path.write_text("\n".join(lines), encoding="ascii", newline="\r\n")
