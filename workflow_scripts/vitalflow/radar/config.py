"""A radar's waveform, and the `.cfg` files of TI's mmWave SDK that describe it."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from vitalflow.datasets.faults import opened
from vitalflow.errors import BadData
from vitalflow.limits import MAX_CONFIG_BYTES, MAX_RADAR_FRAME_BYTES
from vitalflow.storage import write_text

LIGHT_M_PER_S = 299_792_458.0
_MAX_CHIRP_INDEX = 511

# How many numbers follow each command that bears on the raw stream.
_FIELD_COUNTS = {
    "channelCfg": (2, 3, 4, 5),
    "adcCfg": (2,),
    "adcbufCfg": (4, 5),
    "profileCfg": (14,),
    "chirpCfg": (8,),
    "frameCfg": (7,),
    "lvdsStreamCfg": (4,),
    "dfeDataOutputMode": (1,),
}
_COMMANDS = {name.lower(): name for name in _FIELD_COUNTS}
Commands = dict[str, list[list[float]]]


@dataclass(frozen=True)
class RadarConfig:
    start_ghz: float
    idle_us: float
    adc_start_us: float
    ramp_us: float
    slope_mhz_per_us: float
    samples: int
    sample_rate_ksps: float
    receiver_mask: int
    # The transmitters of each chirp in a loop.
    transmit_masks: tuple[int, ...]
    loops: int
    frame_period_ms: float

    @property
    def rate_hz(self) -> float:
        return 1000 / self.frame_period_ms

    @property
    def receivers(self) -> list[int]:
        return [index for index in range(4) if self.receiver_mask >> index & 1]

    @property
    def frame_shape(self) -> tuple[int, int, int, int]:
        """Loop, transmit slot, receiver, and the two integers of each sample."""
        return self.loops, len(self.transmit_masks), len(self.receivers), 2 * self.samples

    @property
    def frame_bytes(self) -> int:
        return 2 * math.prod(self.frame_shape)

    @property
    def chirp_period_s(self) -> float:
        return (self.idle_us + self.ramp_us) * 1e-6

    @property
    def active_s(self) -> float:
        """The part of each frame that is spent chirping."""
        return self.loops * len(self.transmit_masks) * self.chirp_period_s

    @property
    def active_share(self) -> float:
        return round(self.active_s * self.rate_hz, 6)

    @property
    def sampling_us(self) -> float:
        return 1000 * self.samples / self.sample_rate_ksps

    @property
    def range_bin_m(self) -> float:
        return LIGHT_M_PER_S / (2e6 * self.slope_mhz_per_us * self.sampling_us)

    @property
    def wavelength_m(self) -> float:
        """At the middle of the sampled sweep."""
        swept_mhz = self.slope_mhz_per_us * (self.adc_start_us + self.sampling_us / 2)
        return LIGHT_M_PER_S / (1e9 * self.start_ghz + 1e6 * swept_mhz)

    @property
    def azimuth_slots(self) -> list[int]:
        """The transmit slots whose receivers line up as one horizontal array, in its order."""
        # TX3 continues TX1's row. TX2 is raised above it, except on boards with no TX3.
        for pair in ((1, 4), (1, 2)):
            if set(pair) <= set(self.transmit_masks):
                return [self.transmit_masks.index(mask) for mask in pair]
        return [0]

    @property
    def antenna_positions(self) -> list[int]:
        """Along that array, in half wavelengths."""
        rows = range(len(self.azimuth_slots))
        return [4 * row + receiver for row in rows for receiver in self.receivers]


PHYSDRIVE = RadarConfig(
    start_ghz=77,
    idle_us=20,
    adc_start_us=1,
    ramp_us=65,
    slope_mhz_per_us=60,
    samples=128,
    sample_rate_ksps=4000,
    receiver_mask=15,
    transmit_masks=(1, 4, 2),
    loops=128,
    frame_period_ms=50,
)


def is_radar_config(path: Path) -> bool:
    """Other programs use the suffix too. One that is damaged, or in UTF-16, still counts."""
    with opened(path) as file:
        text = file.read(MAX_CONFIG_BYTES).replace(b"\0", b"").lower()
    return any(name.encode() in text for name in _COMMANDS)


def read_config(path: Path) -> RadarConfig:
    with opened(path) as file:
        content = file.read(MAX_CONFIG_BYTES + 1)
    try:
        if len(content) > MAX_CONFIG_BYTES:
            raise BadData(f"it is over {MAX_CONFIG_BYTES / 1e6:g} MB, so it is not a .cfg file")
        commands = _parse(content.decode("utf-8-sig", errors="replace"))
        _check_stream_format(commands)
        config = _waveform(commands)
        _check_limits(config)
    except BadData as error:
        raise BadData(f"cannot use the radar configuration {path}: {error}") from error
    return config


def write_config(path: Path, config: RadarConfig) -> None:
    masks = config.transmit_masks
    transmitters = sum(bit for bit in (1, 2, 4) if any(mask & bit for mask in masks))
    timing = f"{config.start_ghz} {config.idle_us} {config.adc_start_us} {config.ramp_us}"
    sweep = f"{config.slope_mhz_per_us} 1 {config.samples} {config.sample_rate_ksps}"
    lines = [
        f"channelCfg {config.receiver_mask} {transmitters} 0",
        "adcCfg 2 1",
        f"profileCfg 0 {timing} 0 0 {sweep} 0 0 30",
        *(f"chirpCfg {slot} {slot} 0 0 0 0 0 {mask}" for slot, mask in enumerate(masks)),
        f"frameCfg 0 {len(masks) - 1} {config.loops} 0 {config.frame_period_ms} 1 0",
    ]
    write_text(path, "\n".join(lines) + "\n")


def _parse(text: str) -> Commands:
    commands: Commands = {}
    for number, line in enumerate(text.splitlines(), 1):
        # A copy from the serial terminal has a prompt before each command.
        words = re.split("%|#|//", line)[0].rpartition(">")[2].split()
        if not words:
            continue
        if words[0].lower() == "flushcfg":
            commands = {}
        elif name := _COMMANDS.get(words[0].lower()):
            try:
                fields = [float(word) for word in words[1:]]
            except ValueError:
                fields = []
            if len(fields) not in _FIELD_COUNTS[name] or not all(map(math.isfinite, fields)):
                count = " or ".join(map(str, _FIELD_COUNTS[name]))
                raise BadData(
                    f"line {number}: {name} needs {count} numbers, separated by spaces and "
                    f"with decimal points, but has '{' '.join(words[1:])[:100]}'"
                )
            commands.setdefault(name, []).append(fields)
    return commands


def _check_stream_format(commands: Commands) -> None:
    last = {name: lines[-1] for name, lines in commands.items()}
    if last.get("dfeDataOutputMode", [1]) != [1]:
        raise BadData("dfeDataOutputMode must be 1; subframes are not supported")
    if last.get("adcCfg", [2, 1]) not in ([2, 1], [2, 2]):
        raise BadData("adcCfg must ask for 16-bit complex samples (adcCfg 2 1)")
    if "adcbufCfg" in last and last["adcbufCfg"][-2] != 1:
        raise BadData("adcbufCfg interleaves the receivers, which is not supported")
    if "lvdsStreamCfg" in last and last["lvdsStreamCfg"][1] != 0:
        raise BadData("lvdsStreamCfg puts headers in the stream, which is not supported")


def _waveform(commands: Commands) -> RadarConfig:
    for name in ("channelCfg", "profileCfg", "chirpCfg", "frameCfg"):
        if name not in commands:
            raise BadData(f"it has no {name} line (expected a TI .cfg file, as UTF-8 text)")
    frame = commands["frameCfg"][-1]
    first = _whole("frameCfg's first chirp", frame[0], 0, _MAX_CHIRP_INDEX)
    last = _whole("frameCfg's last chirp", frame[1], first, _MAX_CHIRP_INDEX)
    chirps = []
    for index in range(first, last + 1):
        latest_first = reversed(commands["chirpCfg"])
        defined = next((chirp for chirp in latest_first if chirp[0] <= index <= chirp[1]), None)
        if not defined:
            raise BadData(f"frameCfg uses chirp {index}, which no chirpCfg line defines")
        chirps.append(defined)
    if any(chirp[2:7] != [chirps[0][2], 0, 0, 0, 0] for chirp in chirps):
        raise BadData("chirpCfg varies the sweep; all chirps must follow one profile")
    profile = {line[0]: line for line in commands["profileCfg"]}.get(chirps[0][2])
    if profile is None:
        raise BadData(f"chirpCfg uses profile {chirps[0][2]:g}, which no profileCfg defines")
    return RadarConfig(
        start_ghz=profile[1],
        idle_us=profile[2],
        adc_start_us=profile[3],
        ramp_us=profile[4],
        slope_mhz_per_us=profile[7],
        samples=_whole("profileCfg's sample count", profile[9], 16, 4096),
        sample_rate_ksps=profile[10],
        receiver_mask=_whole("channelCfg's receiver mask", commands["channelCfg"][-1][0], 1, 15),
        transmit_masks=tuple(_whole("chirpCfg's transmitter mask", c[7], 1, 7) for c in chirps),
        loops=_whole("frameCfg's loop count", frame[2], 1, 1024),
        frame_period_ms=frame[4],
    )


def _whole(name: str, value: float, least: int, most: int) -> int:
    if not (value.is_integer() and least <= value <= most):
        raise BadData(f"{name} is {value:g}; expected a whole number from {least} to {most}")
    return int(value)


def _check_within(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise BadData(f"{name} is {value:g}; expected {least:g} to {most:g}")


def _check_limits(config: RadarConfig) -> None:
    _check_within("profileCfg's start frequency in GHz", config.start_ghz, 20, 150)
    _check_within("profileCfg's idle time in µs", config.idle_us, 0, 1e6)
    _check_within("profileCfg's ADC start time in µs", config.adc_start_us, 0, 1e4)
    _check_within("profileCfg's ramp time in µs", config.ramp_us, 1, 1e4)
    _check_within("profileCfg's slope in MHz/µs", config.slope_mhz_per_us, 0.1, 500)
    _check_within("profileCfg's sample rate in ksps", config.sample_rate_ksps, 100, 100_000)
    _check_within("frameCfg's period in ms", config.frame_period_ms, 1, 2000)
    _check_within("the share of a frame that its chirps take", config.active_share, 0, 1)
    _check_within("the range resolution in m", config.range_bin_m, 0.01, 2)
    _check_within("the size of a frame in bytes", config.frame_bytes, 0, MAX_RADAR_FRAME_BYTES)
    if config.samples % 2:
        raise BadData("profileCfg's sample count must be even, as samples are stored in pairs")
