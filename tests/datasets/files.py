"""Files in the formats that the datasets use, holding signals whose truth is known."""

from fractions import Fraction

import av
import h5py
import numpy as np
import scipy.io

HR_BPM, RR_BPM = 72.0, 15.0


def pulse(times_s):
    return np.sin(2 * np.pi * HR_BPM / 60 * times_s)


def breath(times_s):
    # It wanders, so that only one shift aligns two copies.
    return np.sin(2 * np.pi * RR_BPM / 60 * times_s + 1.5 * np.sin(times_s / 3.7))


def ecg(times_s):
    beats = HR_BPM / 60 * times_s + 0.4 * np.sin(times_s / 2.3) + 0.5 * np.sin(times_s / 7.1)
    return np.exp(-0.5 * ((beats % 1 - 0.5) / 0.015) ** 2)


def clock(duration_s, rate_hz):
    return np.arange(round(duration_s * rate_hz)) / rate_hz


def error(wave, truth):
    """The largest distance between a wave and a function of time."""
    return np.nanmax(np.abs(wave.samples - truth(wave.times_s)))


def reasons(scan_or_problems):
    return " | ".join(p.reason for p in getattr(scan_or_problems, "problems", scan_or_problems))


def by_name(scan):
    return {recording.name: recording for recording in scan.recordings}


def put(path, content=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def lines(path, rows):
    return put(path, "".join(f"{row}\r\n" for row in rows))


def mat(path, **variables):
    scipy.io.savemat(put(path), variables)
    return path


def mat73(path, **variables):
    """Arrays are given as h5py shows them, which is MATLAB's order reversed."""
    with h5py.File(put(path), "w", userblock_size=512) as file:
        for name, values in variables.items():
            file.create_dataset(name, data=values, compression="gzip")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


def video(path, frames, rate_hz=30, ticks=None):
    """`ticks` gives each frame's time in units of 1 / rate."""
    codec, pixels = ("rawvideo", "bgr24") if path.suffix.lower() == ".avi" else ("mpeg4", "yuv420p")
    rate = Fraction(rate_hz).limit_denominator(1000)
    with av.open(str(put(path)), "w") as container:
        stream = container.add_stream(codec, rate)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 16, 16, pixels
        frame = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8)).reformat(format=pixels)
        for tick in range(frames) if ticks is None else ticks:
            frame.pts, frame.time_base = int(tick), 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def images(folder, names):
    """Readers only list frames, so these are empty."""
    for name in names:
        put(folder / name)


def stmap(path, columns):
    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = columns, 25, "rgb24"
    frame = av.VideoFrame.from_ndarray(np.zeros((25, columns, 3), np.uint8))
    return put(path, b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode()])))
