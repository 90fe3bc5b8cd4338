"""PhysDrive's four trees, written from their descriptions and not by the simulator."""

from datetime import datetime, timedelta

import numpy as np

from tests.datasets.files import breath, clock, ecg, lines, mat, pulse, put, video

LOG_START = datetime(2026, 1, 26, 10, 23, 7)
# One transmitter, one receiver, one loop and 16 samples: 64 bytes a frame, at 20 Hz.
TINY_CONFIG = """channelCfg 1 1 0
profileCfg 0 77 20 1 65 0 0 60 1 16 4000 0 0 30
chirpCfg 0 0 0 0 0 0 0 1
frameCfg 0 0 1 0 50 1 0
"""


def labels(folder, times_s):
    for name, values in {
        "BVP": pulse(times_s),
        "ECG": ecg(times_s),
        "RESP": breath(times_s),
        "HR": np.full(len(times_s), 72.0),
        "SPO2": np.full(len(times_s), 98.0),
    }.items():
        mat(folder / "Label" / f"{name}.mat", **{name: values[None]})


def segment(folder, duration_s=4, rate_hz=30, level="Video"):
    times_s = clock(duration_s, rate_hz)
    for name in ("RGB.mp4", "IR.mp4"):
        video(folder / level / name, len(times_s), rate_hz)
    labels(folder, times_s)
    return folder


def clip(folder, seed, frames=4, radar_seed=None):
    cube = np.random.default_rng(seed if radar_seed is None else radar_seed)
    mat(folder / "mmwave.mat", mmwave=cube.normal(size=(frames, 2, 8, 16, 8)))
    times_s = np.arange(frames) / 20
    mat(folder / "ecg.mat", ecg=(ecg(times_s) + seed)[None])
    mat(folder / "resp.mat", resp=breath(times_s)[None])


def recorder_rows(times_s, zero_s=0.0):
    """`times_s` is the signals' own clock, whose zero lies `zero_s` after the log's start."""
    values = zip(times_s, ecg(times_s), breath(times_s), strict=True)
    return [
        f"{LOG_START + timedelta(seconds=zero_s + t):%Y-%m-%d %H:%M:%S.%f},7,{e:.5f},{b:.5f}"
        for t, e, b in values
    ]


def recorder(path, times_s, zero_s=0.0):
    header = "StorageTime(存储时间),通道,ECG(心电),RESP(呼吸)"
    return put(path, "\r\n".join([header, *recorder_rows(times_s, zero_s), ""]).encode("gbk"))


def capture(driver, duration_s, parts=3):
    for number, part in enumerate(np.array_split(np.ones(duration_s * 20 * 64, np.uint8), parts)):
        put(driver / "mmWave" / f"adc_data_Raw_{number}.bin", part.tobytes())
    put(driver.parent / "iwr1843boost.cfg", TINY_CONFIG)
    return lines(
        driver / "mmWave" / "adc_data_Raw_LogFile.csv",
        [
            "Start record configuration : ",
            ",Log mode : Raw",
            ",Record file maximum size (MB) : 1024",
            "",
            "Raw Data :",
            "Out of sequence count - 0",
            f"Capture start time - {LOG_START.ctime()}",
            f"Capture end time - {(LOG_START + timedelta(seconds=duration_s)).ctime()}",
            f"Duration(sec) - {duration_s}",
        ],
    )
