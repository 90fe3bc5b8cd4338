"""Rates against independent truth. Run as a module, it prints the figures in docs/rates.md."""

import os
from pathlib import Path

import numpy as np

from vitalflow.methods.classical.chrom import chrom
from vitalflow.methods.classical.pos import pos
from vitalflow.names import TASK_OF_OUTPUT
from vitalflow.signals.beats import analyse
from vitalflow.signals.filters import band_pass
from vitalflow.signals.readout import read_rates
from vitalflow.signals.reference import reference_rates
from vitalflow.signals.series import Wave
from vitalflow.simulation.physiology import Physiology

# Few windows of noise reach this, whatever its colour.
MIN_CONFIDENCE = {"hr": 0.4, "rr": 0.53}
PLAIN_NOISES = ["white", "pink", "walk"]
BREATH_NOISES = [*PLAIN_NOISES, "spikes", "breathing band"]
PULSE_NOISES = [*BREATH_NOISES, "pos", "chrom", "chrom of a walk", "key frames"]
REAL_ECGS = ["ecg_mitdb_100", "ecg_pulse_resp_037"]


def grid(duration_s, window_s=10.0):
    start_s = np.arange(0, duration_s - window_s + 1e-6, window_s)
    return start_s, start_s + window_s


def counted_bpm(beats_s, start_s, end_s):
    inside = (beats_s[(beats_s >= a) & (beats_s < b)] for a, b in zip(start_s, end_s, strict=True))
    return np.array([60 / np.diff(beats).mean() for beats in inside])


def reference_bpm(signal, wave, start_s, end_s):
    return reference_rates(analyse(signal, wave), start_s, end_s)[0]


def read_out_bpm(signal, wave, start_s, end_s):
    return read_rates(wave, f"{signal}_wave", start_s, end_s).bpm


def simulated(signal, rate_hz, noise_sd, people):
    """A minute each at 45-170 bpm, or 7-34 breaths/min: the wave, its windows and the truth."""
    rng = np.random.default_rng(11)
    times_s = np.arange(60 * rate_hz) / rate_hz
    breathing = signal == "breath"
    start_s, end_s = grid(60, 30 if breathing else 10)
    for bpm in np.linspace(7, 34, people) if breathing else np.linspace(45, 170, people):
        body = Physiology.draw(rng, 60, *((70, bpm) if breathing else (bpm, rng.uniform(10, 24))))
        samples = getattr(body, signal)(times_s) + rng.normal(0, noise_sd, len(times_s))
        truth = body.mean_rr_bpm if breathing else body.mean_hr_bpm
        yield Wave(samples, rate_hz), start_s, end_s, list(map(truth, start_s, end_s, strict=True))


def simulated_errors(read, signal, rate_hz, noise_sd, people=20):
    """Absolute errors, NaN where a window was excluded."""
    cases = simulated(signal, rate_hz, noise_sd, people)
    return np.concatenate([abs(read(signal, wave, a, b) - truth) for wave, a, b, truth in cases])


def noise(kind, duration_s, rate_hz=30):
    rng = np.random.default_rng(12)
    white = rng.standard_normal((duration_s * rate_hz, 3))
    frames = np.arange(len(white))
    spectrum = np.fft.rfft(white[:, 0])
    makers = {
        "white": lambda: white[:, 0],
        "pink": lambda: np.fft.irfft(spectrum / np.sqrt(1 + np.arange(len(spectrum)))),
        "walk": lambda: white[:, 0].cumsum(),
        "pos": lambda: pos(100 + white, rate_hz),
        "chrom": lambda: chrom(100 + white, rate_hz),
        "chrom of a walk": lambda: chrom(100 + 0.02 * white.cumsum(axis=0), rate_hz),
        "breathing band": lambda: band_pass(white[:, 0].cumsum(), rate_hz, 0.1, 0.6, order=2),
        "spikes": lambda: 0.02 * white[:, 0] + (frames % 250 == 0),
        "key frames": lambda: pos(100 + 0.02 * white + np.outer(frames % 30 == 0, (0, 1, 0)), 30),
    }
    return Wave(makers[kind](), rate_hz)


def confident_share(wave, output, window_s):
    rates = read_rates(wave, output, *grid(wave.end_s, window_s))
    return np.mean(rates.confidence >= MIN_CONFIDENCE[TASK_OF_OUTPUT[output]])


def accepted_share(signal, wave):
    windows = grid(wave.end_s, 30 if signal == "breath" else 10)
    return np.isfinite(reference_bpm(signal, wave, *windows)).mean()


def real_ecg(folder, name):
    """The ECG and its true rate in 10 s windows: by annotation, or else by another detector."""
    import neurokit2 as nk

    record = np.load(folder / f"{name}.npz")
    ecg = Wave(record["ecg_mv"], int(record["ecg_rate_hz"]))
    if "beat_times_s" in record:
        beats_s = record["beat_times_s"]
    else:
        cleaned = nk.ecg_clean(-ecg.samples, ecg.rate_hz, method="elgendi2010")
        beats_s = nk.ecg_findpeaks(cleaned, ecg.rate_hz, method="elgendi2010")["ECG_R_Peaks"]
        beats_s = np.asarray(beats_s) / ecg.rate_hz
    return ecg, counted_bpm(beats_s, *grid(600))


def thinned_errors(ecg, truth_bpm, rate_hz, phase, clip_s):
    """Errors from every n-th sample, read in separate clips."""
    step = round(ecg.rate_hz / rate_hz)
    clips = ecg.samples.reshape(600 // clip_s, -1)[:, phase::step]
    bpm = [reference_bpm("ecg", Wave(clip, ecg.rate_hz / step), *grid(clip_s)) for clip in clips]
    return abs(np.concatenate(bpm) - truth_bpm)


def _show(title, errors):
    print(
        f"{title}: MAE {np.nanmean(errors):.2f}, worst {np.nanmax(errors):.1f}, "
        f"excluded {np.isnan(errors).mean():.1%} of {len(errors)}"
    )


def main():
    if folder := os.environ.get("VITALFLOW_REAL_RECORDINGS"):
        for name in REAL_ECGS:
            ecg, truth = real_ecg(Path(folder), name)
            _show(f"{name}, full rate", thinned_errors(ecg, truth, ecg.rate_hz, 0, 600))
            phases = range(ecg.rate_hz // 20)
            errors = [thinned_errors(ecg, truth, 20, phase, 30) for phase in phases]
            _show(f"{name}, 20 Hz clips", np.concatenate(errors))
    rates = {"ecg": (1000, 30, 20), "pulse": (30,), "breath": (20,)}
    for read in (reference_bpm, read_out_bpm):
        for signal, rates_hz in rates.items():
            for rate_hz in rates_hz:
                errors = simulated_errors(read, signal, rate_hz, 0.05, people=100)
                _show(f"{read.__name__}, simulated {signal} at {rate_hz} Hz", errors)
    for output, kinds, window_s in (
        ("pulse_wave", PULSE_NOISES, 10),
        ("ecg_wave", PLAIN_NOISES, 10),
        ("breath_wave", BREATH_NOISES, 30),
    ):
        for kind in kinds:
            share = confident_share(noise(kind, 12_000), output, window_s)
            print(f"{kind} read as {output}: {share:.1%} confident")
    for signal, rates_hz in rates.items():
        for rate_hz in rates_hz:
            waves = [noise(kind, 600 if rate_hz > 30 else 6000, rate_hz) for kind in PLAIN_NOISES]
            shares = [f"{accepted_share(signal, wave):.1%}" for wave in waves]
            print(f"noise accepted as {signal} at {rate_hz} Hz", shares)


if __name__ == "__main__":
    main()
