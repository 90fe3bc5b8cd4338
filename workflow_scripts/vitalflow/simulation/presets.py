"""How hard the simulated world is. Pairs are the ends of a range."""

from dataclasses import dataclass

Range = tuple[float, float]


@dataclass(frozen=True)
class Preset:
    # Green, peak to peak, as a share of the skin's level. Dark skin has the least.
    pulse_depth: Range
    # In 8-bit levels.
    day_noise: Range
    night_noise: Range
    night_brightness: float
    # The largest change, as a share of the mean light.
    light_change: float
    # Harsh changes are coloured, uneven over the face and partly in the pulse band.
    harsh_light: bool
    # The largest excursion, as a share of the face's width.
    head_motion: float
    turns_and_bumps: bool
    crf: Range
    breath_mm: Range
    heartbeat_mm: Range
    # RMS over 1-10 Hz, from the smoothest road to the roughest.
    vibration_mm: Range
    # The reference's clock is off by up to this much, either way.
    clock_offset_s: float
    flat_pulse_share: float


PRESETS = {
    "easy": Preset(
        pulse_depth=(0.01, 0.02),
        day_noise=(1, 2),
        night_noise=(1, 2),
        night_brightness=1.0,
        light_change=0.01,
        harsh_light=False,
        head_motion=0.03,
        turns_and_bumps=False,
        crf=(10, 12),
        breath_mm=(1, 4),
        heartbeat_mm=(0.2, 0.5),
        vibration_mm=(0.01, 0.01),
        clock_offset_s=0.0,
        flat_pulse_share=0.0,
    ),
    "hard": Preset(
        pulse_depth=(0.002, 0.006),
        day_noise=(2, 2),
        night_noise=(4, 8),
        night_brightness=0.25,
        light_change=0.2,
        harsh_light=True,
        head_motion=0.2,
        turns_and_bumps=True,
        crf=(18, 23),
        breath_mm=(1, 6),
        heartbeat_mm=(0.1, 0.3),
        vibration_mm=(0.05, 0.5),
        clock_offset_s=1.0,
        flat_pulse_share=0.05,
    ),
}
