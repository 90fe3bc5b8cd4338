"""Input past a limit is refused from its headers, with almost nothing allocated."""

import struct
import tracemalloc
import zlib
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

from tests.datasets import physdrive_trees, trees
from tests.datasets.files import clock, images, lines, mat, put, reasons, video
from tests.radar.targets import SMALL, prepared, save
from vitalflow import limits
from vitalflow.datasets import physdrive, pure, vipl
from vitalflow.datasets.clocks import frame_times_s
from vitalflow.datasets.contact import contact_signals
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.images import read_frame, read_stmap
from vitalflow.datasets.mat_video import read_frames
from vitalflow.datasets.matfile import read_variable, read_vector
from vitalflow.datasets.physdrive.alignment import lead_s
from vitalflow.datasets.recording import ImageFolder, MatVideo, RadarClip, StmapImage, VideoFile
from vitalflow.datasets.sampling import wave_at_times
from vitalflow.errors import BadData, UserError
from vitalflow.methods.limits import check_count
from vitalflow.signals.series import Wave


@contextmanager
def refused(match):
    tracemalloc.start()
    try:
        with pytest.raises(BadData, match=match):
            yield
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def rewritten(path, old, new, compress):
    """A v5 file of one variable, with some of its integers changed."""
    content = path.read_bytes()
    old, new = (struct.pack(f"<{len(values)}i", *values) for values in (old, new))
    assert content.count(old) == 1
    body = content[128:].replace(old, new)
    if compress:
        body = struct.pack("<2I", 15, len(packed := zlib.compress(body))) + packed
    return put(path, content[:128] + body)


def sparse_file(path, size):
    with put(path).open("wb") as file:
        file.truncate(size)
    return path


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize(
    ("value", "old", "new", "cause"),
    [
        (np.ones((3, 5)), (3, 5), (10**5, 10**5), "values in one variable, over the limit"),
        (np.ones((3, 5)), (9, 120), (9, 2**31 - 8), "larger than its array"),
        (np.ones((3, 5)), (3, 5), (-3, -5), "shape"),
        ({"a": np.ones(9000), "b": np.ones((3, 5))}, (3, 5), (10**5, 10**5), "over the limit"),
        ({"a": np.ones(9000), "b": np.ones((3, 5))}, (9, 120), (0, 120), "unknown type"),
        (np.full((3, 5), "a", object), (3, 5), (5000, 5000), "cells and fields, over the limit"),
    ],
)
def test_v5_arrays(tmp_path, value, old, new, cause, compress):
    path = rewritten(mat(tmp_path / "a.mat", x=value), old, new, compress)
    with refused(cause):
        read_variable(path, "x", field="b")


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({"shape": (10**5, 10**5), "chunks": (9, 9)}, "over the limit"),
        ({"shape": (2,), "maxshape": (None,), "chunks": (4 * 10**8,)}, "over the limit"),
        ({"shape": (10**7,), "chunks": (1,)}, "chunks in one variable"),
        ({"shape": (10**6,), "dtype": "S100000"}, "not an array of numbers"),
        ({"shape": (9,), "external": [("other.bin", 0, 72)]}, "not an array of numbers"),
    ],
)
def test_v73_arrays(tmp_path, layout, cause):
    with h5py.File(tmp_path / "a.mat", "w") as file:
        file.create_group("x").create_dataset("data", **{"dtype": "f8"} | layout)
    with refused(cause):
        read_vector(tmp_path / "a.mat", "x", field="data")


@pytest.mark.parametrize(
    ("shape", "cause"), [((3, 5000, 2, 2), "4096 pixels"), ((3, 2, 2, 500_000), "limit is 4 h")]
)
def test_mat_video(tmp_path, shape, cause):
    with h5py.File(tmp_path / "a.mat", "w") as file:
        file.create_dataset("video", shape, "f4")
    with refused(cause):
        next(read_frames(MatVideo(tmp_path / "a.mat", ("video",))))


def test_one_wild_timestamp_cannot_fill_the_disk(tmp_path):
    path = video(tmp_path / "a.mkv", 0, 30, ticks=[*range(30), 30 * 3600])
    images(tmp_path / "frames", [f"{number}.png" for number in (*range(30), 30 * 3600)])
    log = lines(tmp_path / "time.txt", [*range(0, 1000, 34), 3_600_000])
    for source in (
        VideoFile(path),
        ImageFolder(tmp_path / "frames"),
        VideoFile(video(tmp_path / "b.mkv", 31), times_file=log),
    ):
        with refused("limit for gaps"):
            frame_times_s(source)


def png_claiming(path, width, height):
    Image.new("RGB", (2, 2)).save(path)
    content = path.read_bytes()
    header = b"IHDR" + struct.pack(">2I", width, height) + content[24:29]
    return put(path, content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])


@pytest.mark.filterwarnings("error")
def test_images(tmp_path):
    path = tmp_path / "a.png"
    with refused("4096 pixels"):
        read_frame(png_claiming(path, 10_000, 10_000))
    for size, cause in (((300, 300), "rows, over the limit"), ((10**6, 25), "limit is 4 h")):
        for reading in (duration_s, read_stmap):
            with refused(cause):
                reading(StmapImage(png_claiming(path, *size)))


def test_radar(tmp_path):
    with h5py.File(tmp_path / "a.mat", "w") as file:
        file.create_dataset("mmwave", (8, 16, 8, 2, 10**5), "f8", chunks=True)
    sources = [RadarClip(tmp_path / "a.mat")]
    for period_ms, frames in ((50, 10**6), (1000, 10**5)):
        config = replace(SMALL, loops=1, frame_period_ms=period_ms)
        (folder := tmp_path / str(period_ms)).mkdir()
        sources.append(
            replace(
                save(folder, config, bytes(config.frame_bytes)),
                duration_s=frames * period_ms / 1000,
            )
        )
    for source in sources:
        with refused("limit"):
            duration_s(source)
        with refused("limit"):
            prepared(source, tmp_path / "out")


@pytest.mark.parametrize(
    ("times_s", "cause"),
    [(clock(1, 100) * 1e-9, "samples a second"), (clock(1, 100) + 1e15, "limit is 24 h")],
)
def test_label_clocks(times_s, cause):
    with refused(cause):
        wave_at_times(times_s, np.ones(len(times_s)))


def test_a_few_rows_cannot_size_the_alignment():
    with refused("limit is 4 h"):
        lead_s({"ecg": Wave(np.ones(3), 1e-4)}, {"ecg": Wave(np.ones(300), 30)})


def test_a_label_that_lasts_too_long_is_dropped_alone(tmp_path):
    trees.vipl(tmp_path)
    recording, problems = vipl.scan([tmp_path]).recordings[0], []
    lines(recording.label_files["hr"], [72] * 90_000)
    assert set(contact_signals(recording, problems)) == {"pulse", "spo2"}
    assert "lasts 25 h; the limit is 24 h" in reasons(problems)


@pytest.mark.parametrize(
    ("module", "build", "pattern", "limit"),
    [
        (pure, trees.pure, "01-01.json", limits.MAX_TEXT_BYTES),
        (vipl, trees.vipl, "p1/v1/*/wave.csv", limits.MAX_TEXT_BYTES),
        (
            physdrive,
            lambda root: put(
                physdrive_trees.segment(root / "AFH1/AS") / "Recording_Physiological_Data.csv"
            ),
            "*.csv",
            limits.MAX_RECORDER_BYTES,
        ),
    ],
)
def test_text_files(tmp_path, module, build, pattern, limit):
    build(tmp_path)
    sparse_file(next(tmp_path.rglob(pattern)), limit + 1)
    problems = []
    for recording in module.scan([tmp_path]).recordings:
        module.read_signals(recording, problems)
    assert f"over the limit of {limit:,}" in reasons(problems)


@pytest.mark.parametrize(
    ("setting", "most"), [("model.levels", 12), ("input.size_px", 1024), ("input.frames", 65_536)]
)
def test_counts_in_recipes(setting, most):
    check_count(setting, most)
    with pytest.raises(UserError, match=f"{setting} .* over the limit of {most:,}"):
        check_count(setting, most + 1)


def test_the_manual_lists_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if name.isupper():
            spellings = [f"{value:,}", f"{value / 3600:g} h", f"{value / 1e6:g} million"]
            spellings += [f"{value / 1e6:g} MB", f"{value / 1e9:g} GB", f"{value / 2**20:g} MiB"]
            assert any(f" {spelling}" in page for spelling in spellings), name
