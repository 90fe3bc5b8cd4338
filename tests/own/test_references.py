from datetime import datetime, timedelta

import numpy as np
import pytest

from tests.own.sheets import DURATION_S, scan
from vitalflow.datasets import manifest
from vitalflow.signals.reference_choice import reference_signal

TIMES_S = np.arange(0, DURATION_S, 0.02)
# Midnight passes within the recording.
START = datetime(2024, 2, 1, 23, 59, 50)


def pulse(times_s):
    return np.sin(2 * np.pi * 1.2 * times_s) + times_s / 10


def table(header, row, times_s=TIMES_S):
    return "\n".join([*header, *(row(time_s, pulse(time_s)) for time_s in times_s)])


def stamp(time_s, form):
    return (START + timedelta(seconds=time_s)).strftime(form)


def read(folder, text, **cells):
    cells = cells if "ref.csv" in cells.values() else {"pulse": "ref.csv"} | cells
    sheet = f"subject,rgb,{','.join(cells)}\nx,a.mp4,{','.join(map(str, cells.values()))}"
    (recording,) = scan(folder, sheet, {"ref.csv": text}).recordings
    problems = []
    return manifest.read_signals(recording, problems), [problem.reason for problem in problems]


LONG_S = np.arange(-30, 40, 0.02)
WAVES = {
    "seconds": (table(["time_s,pulse"], "{:.2f},{:.4f}".format), {}),
    "German": (table(["Time (s);PPG"], "{:.2f};{:.4f}".format).replace(".", ","), {}),
    "unknown names": (table(["Zeit;Wert"], "{:.2f};{:.4f}".format), {}),
    "no header": (table([], "{:.2f} {:.4f}".format), {}),
    "named ms": (table(["PPG,Time [ms]"], lambda t, v: f"{v:.4f},{t * 1e3:.0f}"), {}),
    "unnamed ms": (table(["time,value"], lambda t, v: f"{t * 1e3:.0f},{v:.4f}"), {}),
    "uptime": (table(["millis,ppg"], lambda t, v: f"{532411 + t * 1e3:.0f},{v:.4f}"), {}),
    "Unix ms": (table(["timestamp,bvp"], lambda t, v: f"{1.7e12 + t * 1e3:.0f},{v:.4f}"), {}),
    "ISO stamps": (table(["StorageTime,ppg"], lambda t, v: f"{stamp(t, '%FT%T.%fZ')},{v:.4f}"), {}),
    "US stamps": (table(["time,ppg"], lambda t, v: f"{stamp(t, '%x %I:%M:%S.%f %p')},{v}"), {}),
    "whole seconds": (table(["time,ppg"], lambda t, v: f"{stamp(t, '%d/%m/%Y %T')},{v}"), {}),
    "preamble, units and total": (
        table(["Device,X1", "Time,14:30", "", "Time,PPG", "s,mV"], "{:.2f},{:.4f}".format)
        + "\nTotal,1000",
        {},
    ),
    "serial dates": (table(["time,ppg"], lambda t, v: f"{45323.6 + t / 86400:.10f},{v}"), {}),
    "stated rate": (table([], lambda _, v: f"{v:.4f}".replace(".", ",")), {"rate_hz": 50}),
    "counted samples": (table(["t,ppg"], lambda t, v: f"{t * 50:.0f},{v}"), {"pulse_rate_hz": 50}),
    "chosen column": (table(["t,A1,A2"], "{:.2f},0,{:.4f}".format), {"pulse_column": "A2"}),
    "begun earlier": (
        table(["time,ppg"], lambda t, v: f"{stamp(t + 15, '%T.%f')},{v}", LONG_S),
        {"first_frame_at": "2024-02-02 00:00:05"},
    ),
    "begun earlier, in seconds": (
        table(["ppg"], lambda _, v: f"{v:.4f}", LONG_S),
        {"first_frame_at": 30, "rate_hz": 50},
    ),
    "begun later": (table(["time_s,ppg"], "{:.2f},{:.4f}".format, TIMES_S[50:]), {}),
}


@pytest.mark.parametrize(("text", "cells"), WAVES.values(), ids=WAVES)
def test_a_wave_lands_on_the_recordings_clock(tmp_path, text, cells):
    signals, problems = read(tmp_path, text, **cells)
    assert not problems
    times_s, wave = np.arange(1, DURATION_S - 1, 0.1), signals["pulse"]
    assert np.interp(times_s, wave.times_s, wave.samples) == pytest.approx(pulse(times_s), abs=0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table(["ppg"], lambda _, v: f"{v}"), "state rate_hz"),
        (table(["time,ppg"], lambda t, v: f"{t * 50:.0f},{v}"), "call the column time_s or"),
        (table(["time,ppg"], lambda t, v: f"{stamp(t, '%T.%f')},{v}", LONG_S), "first_frame_at"),
        (table(["time,ppg"], lambda t, v: f"{stamp(t, '%F %H:%M')},{v}"), "no time to the second"),
        (table(["t,A1,A2"], "{:.2f},0,{:.4f}".format), "say under pulse_column"),
        (table(["t,ecg"], "{:.2f},{:.4f}".format), "say under pulse_column"),
        (table(["t,ppg,bvp"], "{:.2f},0,{:.4f}".format), "both ppg and bvp"),
        (table(["t;ppg"], lambda t, v: f"{t};{900 + 99 * v:,.0f}"), "thousands separator"),
        (table(["time_s,pulse"], lambda t, _: f"{t},72", range(20)), "too few for a wave"),
        ("time_s,ppg\n0,1\n1,oops\n2,1", "row 3: ppg is 'oops'"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_an_ambiguous_wave_is_refused_with_its_cause(tmp_path, text, cause):
    signals, (problem,) = read(tmp_path, text)
    assert not signals and cause in problem


@pytest.mark.parametrize(
    "text",
    [
        "time_s,hr\n0,60\n10,90",
        "Start (s);End (s);Heart rate (bpm)\n0;10;60,0\n10;20;90,0",
        "start,end,bpm\n0,10000,60\n10000,20000,90",
        table(
            ["Time,SpO2,Pulse rate"],
            lambda t, _: f"{stamp(t, '%T')},98,{60 + t // 10 * 30}",
            range(20),
        ),
    ],
    ids=range(4),
)
def test_rates_hold_over_their_spans(tmp_path, text):
    signals, problems = read(tmp_path, text, hr_bpm="ref.csv")
    rates = np.interp(
        [0.5, 9.5, 10.5, 19.5], signals["device_hr"].times_s, signals["device_hr"].samples
    )
    assert not problems and rates == pytest.approx([60, 60, 90, 90])


def test_one_file_can_hold_several_signals_beside_a_stated_rate(tmp_path):
    text = table(["time_s,ECG (mV),Resp,battery"], lambda t, v: f"{t:.2f},{v},{-v},full")
    signals, problems = read(tmp_path, text, reference="ref.csv", hr=72)
    assert not problems and signals.keys() == {"ecg", "breath", "device_hr"}
    assert signals["breath"].samples == pytest.approx(-pulse(TIMES_S))
    assert set(signals["device_hr"].samples) == {72} and signals["device_hr"].end_s >= DURATION_S


def test_a_manifest_takes_whichever_heart_wave_it_has():
    assert reference_signal("hr", "rgb", "auto", {"ecg", "device_hr"}, False, "manifest") == "ecg"
    assert reference_signal("hr", "mmwave", "auto", {"pulse"}, False, "manifest") == "pulse"
    assert reference_signal("hr", "rgb", "pulse", {"ecg"}, False, "manifest") == "pulse"
    assert reference_signal("hr", "rgb", "auto", {"ecg"}, False, "physdrive") == "pulse"
