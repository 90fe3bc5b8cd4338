"""One page for a recording: what was tracked, then the heart and breathing side by side."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from vitalflow.estimation.results import Estimate, Picture
from vitalflow.estimation.wording import summary
from vitalflow.names import TASK_OF_OUTPUT, TASKS, Task
from vitalflow.reporting.style import MUTED, PALETTE, RULE, WIDTH_IN
from vitalflow.signals.filters import fill_gaps, fourier_band_pass
from vitalflow.signals.readout import RHYTHMS

_COLOURS: dict[Task, str] = {"hr": PALETTE[1], "rr": PALETTE[0]}
_TITLES: dict[Task, str] = {"hr": "Heart rate, beats/min", "rr": "Breathing rate, breaths/min"}
_WAVE_TITLES = {"pulse_wave": "Pulse", "ecg_wave": "ECG", "breath_wave": "Breathing"}
# As much of a wave as shows single cycles, and the least span of an axis of rates.
_SHOWN_S: dict[Task, float] = {"hr": 30.0, "rr": 90.0}
_LEAST_SPAN_BPM: dict[Task, float] = {"hr": 20.0, "rr": 8.0}
_MOST_LABELS = 12


def plot(estimate: Estimate) -> Figure:
    figure = Figure((WIDTH_IN, 7.6 if estimate.pictures else 5.8), layout="constrained")
    name = estimate.path.absolute().name
    title = f"{name}, by {estimate.method}" if estimate.method else name
    figure.suptitle(f"{title}\n{' · '.join(summary(estimate))}", x=0.005, ha="left", wrap=True)
    charts: Figure | SubFigure = figure
    if estimate.pictures:
        rows = figure.add_gridspec(2, 1, height_ratios=(1, 2.7))
        strip, charts = (figure.add_subfigure(rows[row]) for row in (0, 1))
        for place, picture in enumerate(estimate.pictures, start=1):
            _draw_picture(strip.add_subplot(1, len(estimate.pictures), place), picture)
        strip.supxlabel(_caption(estimate), fontsize=8, color=MUTED)
    columns = charts.subplots(3, 2, height_ratios=(2, 1, 1.5)).T
    for task, (rates, confidence, wave) in zip(TASKS, columns, strict=True):
        _draw_task(estimate, task, rates, confidence, wave)
    return figure


def _caption(estimate: Estimate) -> str:
    if "cube" not in estimate.about:
        return "The tracked face, with its landmarks"
    where = "around the chest"
    if "range_m" in estimate.about:
        where += ", found at {range_m:.2f} m and {angle_deg:.0f}°".format(**estimate.about)
    return f"Moving echoes by angle (across) and range (up), {where}"


def _draw_picture(axes: Axes, picture: Picture) -> None:
    axes.set_title(f"{picture.time_s:.0f} s" + ("" if picture.seen else ", not seen"))
    axes.set_axis_off()
    if picture.landmarks is None:
        axes.imshow(picture.pixels, "magma", vmin=0, origin="lower", aspect=2)
        return
    # Footage from a night drive would otherwise be black.
    pixels = np.clip(picture.pixels.squeeze() / max(np.quantile(picture.pixels, 0.995), 1), 0, 1)
    axes.imshow(pixels, "gray", vmin=0, vmax=1, alpha=1 if picture.seen else 0.25)
    if picture.seen:
        axes.autoscale(False)
        x, y = picture.landmarks.T - 0.5
        axes.scatter(x, y, s=2.5, color="#3dffb5", linewidths=0)


def _draw_task(estimate: Estimate, task: Task, rates: Axes, confidence: Axes, wave: Axes) -> None:
    rows = [
        (
            w.start_s,
            w.end_s,
            *((w.hr_bpm, w.confidence) if task == "hr" else (w.rr_bpm, w.rr_confidence)),
        )
        for w in estimate.windows
    ]
    start_s, end_s, bpm, sure = np.array(rows, float).reshape(-1, 4).T
    answered, middle_s, colour = np.isfinite(bpm), (start_s + end_s) / 2, _COLOURS[task]
    for axes in (rates, wave):
        declined = [(a, b - a) for a, b in zip(start_s[~answered], end_s[~answered], strict=True)]
        axes.broken_barh(
            declined, (0, 1), transform=axes.get_xaxis_transform(), color=RULE, lw=0, alpha=0.6
        )

    rates.set_title(_TITLES[task] + ("" if answered.all() else " (grey: declined)"))
    rates.hlines(bpm[answered], start_s[answered], end_s[answered], colour, linewidth=2.5)
    if answered.any():
        low, high = np.nanmin(bpm), np.nanmax(bpm)
        reach = max(_LEAST_SPAN_BPM[task], 1.4 * (high - low)) / 2
        rates.set_ylim((low + high) / 2 - reach, (low + high) / 2 + reach)
        rates.grid(axis="y")
    else:
        rates.set_yticks([])
    if len(bpm) <= _MOST_LABELS:
        for x, y in zip(middle_s[answered], bpm[answered], strict=True):
            rates.annotate(f"{y:.1f}", (x, y), (0, 4), textcoords="offset points", ha="center")

    colours = np.where(answered, colour, MUTED)
    confidence.bar(
        middle_s, np.nan_to_num(sure), 0.94 * (end_s - start_s), color=colours, alpha=0.5
    )
    confidence.axhline(estimate.min_confidence, color=MUTED, linewidth=0.8, linestyle="--")
    confidence.set(title="Confidence", ylim=(0, 1.02), yticks=(0, 0.5, 1))
    for axes in (rates, confidence):
        axes.set_xlim(0, end_s.max(initial=1))
    surest_s = middle_s[np.nan_to_num(sure).argmax()] if len(sure) else 0.0
    _draw_wave(wave, estimate, task, surest_s)


def _draw_wave(axes: Axes, estimate: Estimate, task: Task, surest_s: float) -> None:
    axes.set(
        yticks=[], xlabel="Seconds", xlim=(0, estimate.windows[-1].end_s if estimate.windows else 1)
    )
    output = next((o for o in reversed(estimate.waves) if TASK_OF_OUTPUT[o] == task), None)
    if output is None or not np.isfinite(estimate.waves[output].samples).any():
        axes.set_title("No wave")
        return
    wave, rhythm = estimate.waves[output], RHYTHMS[task]
    samples = wave.samples
    if output != "ecg_wave":
        band_hz = rhythm.low_hz, 1.5 * rhythm.high_hz
        in_band = fourier_band_pass(fill_gaps(samples), wave.rate_hz, *band_hz)
        samples = np.where(np.isfinite(samples), in_band, np.nan)
    span_s = min(_SHOWN_S[task], wave.end_s)
    first_s = float(np.clip(surest_s - span_s / 2, 0, wave.end_s - span_s))
    shown = (wave.times_s >= first_s) & (wave.times_s <= first_s + span_s)
    axes.plot(wave.times_s[shown], samples[shown], color=_COLOURS[task], linewidth=0.9)
    part = f", {span_s:g} s around the surest window" if span_s + 10 <= wave.end_s else ""
    axes.set(title=_WAVE_TITLES[output] + part, xlim=(first_s, first_s + span_s))
