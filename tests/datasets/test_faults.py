"""Only a file's content may cause an exclusion or the loss of a label. All else stops the job."""

import errno
import gc
import io
import os
import sys
import weakref
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pytest

from tests.datasets import trees
from tests.datasets.files import mat, mat73, put, reasons
from tests.datasets.ordeal import files_of
from tests.datasets.read_path import LAYOUTS, read, write
from tests.radar.targets import SMALL, echo, prepared, save, stream
from tests.video.footage import driver, encode, prepare
from vitalflow.datasets import faults, mat_video, ubfc
from vitalflow.datasets.faults import Inaccessible
from vitalflow.datasets.images import read_frame
from vitalflow.datasets.matfile import read_variable
from vitalflow.datasets.recording import MatVideo, VideoFile
from vitalflow.datasets.registry import reader
from vitalflow.datasets.survey import survey
from vitalflow.errors import BadData, UserError
from vitalflow.video import following
from vitalflow.video.decoding import open_footage
from vitalflow.video.settings import VideoSettings


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@contextmanager
def stops_the_job(kind, match=None):
    with pytest.raises(kind, match=match) as raised:
        yield
    assert not isinstance(raised.value, BadData)


def failing_disk(monkeypatch, victim, sound_reads):
    """Reads of `victim` fail once, after so many. Returns a list that tells whether one has."""
    real_open, failed, reads = Path.open, [], iter(range(10**9))

    class Failing(io.FileIO):
        readall = io.RawIOBase.readall

        def readinto(self, buffer):
            if next(reads) == sound_reads:
                failed.append(True)
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            return super().readinto(buffer)

    def open_failing(path, mode="r", buffering=-1, **text):
        if path != victim or path.suffix == ".bin":
            return real_open(path, mode, buffering, **text)
        raw = Failing(path)
        if not buffering:
            return raw
        buffered = io.BufferedReader(raw)
        return buffered if "b" in mode else io.TextIOWrapper(buffered, **text)

    monkeypatch.setattr(Path, "open", open_failing)
    return failed


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_read_that_fails_once_is_never_blamed_on_the_file(tmp_path, monkeypatch, layout):
    root = tmp_path / "data"
    recording = reader(write(layout, root)).scan([root]).recordings[0]
    failures = 0
    for path in sorted(files_of(recording)):
        for sound_reads in (0, 1, 3, 9):
            with monkeypatch.context() as patch:
                failed = failing_disk(patch, path, sound_reads)
                try:
                    read(recording, tmp_path / "prepared")
                except Inaccessible as error:
                    assert str(error) == f"cannot read {path}: {os.strerror(errno.EIO)}"
                    failures += 1
                else:
                    assert not failed, f"the failed read of {path.name} went unnoticed"
                    break
    assert failures >= 2


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_dataset_that_vanishes_after_the_scan_stops_the_job(tmp_path, layout):
    root = tmp_path / "data"
    recordings = reader(write(layout, root)).scan([root]).recordings
    root.rename(tmp_path / "unmounted")
    for recording in recordings:
        with stops_the_job(Inaccessible, "No such file"):
            read(recording, tmp_path / "prepared")
        found = survey(recording)
        assert not found.durations_s and "No such file" in reasons(found.problems)


def test_a_failed_read_of_hdf5_leaves_no_handle_open(tmp_path, monkeypatch):
    path = mat73(tmp_path / "a.mat", x=np.ones(3))
    failures, handles = 0, []
    monkeypatch.setattr("h5py.File", partial(watched_file, h5py.File, handles))
    for sound_reads in range(4):
        with monkeypatch.context() as patch:
            failing_disk(patch, path, sound_reads)
            try:
                read_variable(path, "x")
            except Inaccessible:
                failures += 1
    gc.collect()
    assert failures and handles and not any(handle() for handle in handles)


def watched_file(real, handles, file, mode):
    handles.append(weakref.ref(file))
    return real(file, mode)


def test_a_listing_that_fails_drops_no_subject(tmp_path, monkeypatch):
    trees.ubfc(tmp_path)
    monkeypatch.setattr(os, "scandir", raising(OSError(errno.ESTALE, "Stale file handle")))
    with stops_the_job(Inaccessible, "Stale"):
        ubfc.scan([tmp_path])


@pytest.mark.parametrize("fault", [MemoryError, ImportError])
@pytest.mark.parametrize("parser", ["scipy.io.loadmat", "h5py.File", "PIL.Image.open", "av.open"])
def test_a_parser_without_memory_or_a_library(tmp_path, monkeypatch, parser, fault):
    reading = {
        "scipy.io.loadmat": lambda: read_variable(mat(tmp_path / "a.mat", x=np.ones(3)), "x"),
        "h5py.File": lambda: read_variable(tmp_path / "b.mat", "x"),
        "PIL.Image.open": lambda: read_frame(put(tmp_path / "a.png")),
        "av.open": lambda: open_footage(VideoFile(put(tmp_path / "a.mp4")), VideoSettings()),
    }
    mat73(tmp_path / "b.mat", x=np.ones(3))
    monkeypatch.setattr(parser, raising(fault()))
    with stops_the_job(fault):
        reading[parser]()


def test_no_file_is_blamed_while_memory_is_short(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "_SPARE_BYTES", 2**60)
    with stops_the_job(MemoryError):
        read_variable(put(tmp_path / "a.mat", b"MATLAB 7.3"), "x")
    with stops_the_job(MemoryError):
        open_footage(VideoFile(put(tmp_path / "a.mp4", "text")), VideoSettings())


def test_a_bug_beside_a_parser_stays_a_bug(tmp_path, monkeypatch):
    path = mat73(tmp_path / "a.mat", video=np.zeros((3, 4, 4, 5)))
    monkeypatch.setattr(np, "rint", raising(ValueError("a bug")))
    with stops_the_job(ValueError, "a bug"):
        list(mat_video.read_frames(MatVideo(path, ("video",))))


def test_a_tracker_that_cannot_load(tmp_path, monkeypatch):
    monkeypatch.setattr(following, "load_tracker", raising(FileNotFoundError("weights.tflite")))
    with stops_the_job(FileNotFoundError, "weights"):
        prepare(encode(tmp_path / "a.mp4", driver()[:5]), tmp_path / "prepared")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk(tmp_path, monkeypatch):
    video = encode(tmp_path / "a.mp4", driver()[:5])
    capture = save(tmp_path, SMALL, stream(echo(SMALL, 3, 1)))
    real_open = Path.open

    def open_full(path, mode="r", *others, **named):
        return real_open(path if mode in ("r", "rb") else Path("/dev/full"), mode, *others, **named)

    monkeypatch.setattr(Path, "open", open_full)
    with stops_the_job(OSError, "No space"):
        prepare(video, tmp_path / "video")
    with stops_the_job(OSError):
        prepared(capture, tmp_path / "radar")


def test_a_codec_that_only_decord_lacks(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mp4", driver()[:5])
    monkeypatch.setattr("decord.VideoReader", raising(RuntimeError("no decoder")))
    with stops_the_job(UserError, "use the pyav decoder"):
        list(open_footage(VideoFile(path), VideoSettings(decoder="decord")).frames)


def test_a_bad_cfg_in_the_settings_is_not_the_recordings_fault(tmp_path):
    capture = save(tmp_path, SMALL, stream(echo(SMALL, 3, 1)))
    with stops_the_job(UserError, "no channelCfg"):
        prepared(capture, tmp_path / "out", config=put(tmp_path / "mine.cfg", "text"))
