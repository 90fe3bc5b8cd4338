"""Each simulated dataset, read back through the reader that a real download would meet."""

import shutil
from importlib import import_module
from typing import get_args

import av
import numpy as np
import pytest

from vitalflow.datasets.clocks import frame_times_s, image_files
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.mat_video import read_frames
from vitalflow.datasets.recording import ImageFolder, MatVideo
from vitalflow.datasets.registry import reader
from vitalflow.datasets.walk import natural_order
from vitalflow.names import PublicDataset
from vitalflow.simulation.roster import roster
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.video.opencv import cv2

SETTINGS = SimulationSettings(recordings=1, duration_s=12, frame_width=96, frame_height=96)
INDOOR = [dataset for dataset in get_args(PublicDataset) if dataset != "physdrive"]


def layout(dataset):
    return import_module(f"vitalflow.simulation.layouts.{dataset}")


@pytest.fixture(scope="module", params=get_args(PublicDataset))
def simulated(request, tmp_path_factory):
    """The person, the scan, and each recording with its scene."""
    dataset = request.param
    person = roster(dataset, 3)[1]
    folder = tmp_path_factory.mktemp("simulated") / person.name
    layout(dataset).write(person, folder, SETTINGS)
    scan = reader(dataset).scan([folder])
    scenes = layout(dataset).scenes(person, SETTINGS)
    ordered = [scenes[name] for name in sorted(scenes, key=natural_order)]
    # PhysDrive's radar clip shows the same scene as its video.
    ordered *= 2 if dataset == "physdrive" else 1
    yield person, scan, list(zip(scan.recordings, ordered, strict=True))
    # Uncompressed video is large.
    shutil.rmtree(folder)


def timed_frames(source):
    if isinstance(source, MatVideo):
        frames = np.array(list(read_frames(source)))
        return np.arange(len(frames)) / source.rate_hz, frames
    if isinstance(source, ImageFolder):
        frames = [cv2.imread(str(path))[..., ::-1] for path in image_files(source.path)]
    else:
        with av.open(str(source.path)) as container:
            frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    return frame_times_s(source), np.array(frames)


def test_the_reader_finds_one_person_with_the_rosters_sensors(simulated):
    person, scan, _ = simulated
    assert scan.problems == []
    assert len({recording.subject for recording in scan.recordings}) == 1
    assert {sensor for r in scan.recordings for sensor in r.sources} == set(person.sensors)
    for recording in scan.recordings:
        for source in recording.sources.values():
            assert duration_s(source) == pytest.approx(12, abs=0.05)


def test_labels_are_the_physiologys(simulated):
    person, _, pairs = simulated
    for recording, scene in pairs:
        problems, body = [], scene.physiology
        signals = reader(person.dataset).read_signals(recording, problems)
        assert problems == [] and signals.keys() & {"pulse", "ecg"}
        for signal in signals.keys() & {"pulse", "ecg", "breath"}:
            wave = signals[signal]
            assert np.corrcoef(wave.samples, getattr(body, signal)(wave.times_s))[0, 1] > 0.98
        for signal, truth in (("device_hr", body.mean_hr_bpm), ("device_rr", body.mean_rr_bpm)):
            if signal in signals:
                assert signals[signal].samples.mean() == pytest.approx(truth(0, 12), abs=1)


def test_the_face_pulses_on_the_readers_clock(simulated):
    _, _, pairs = simulated
    for recording, scene in pairs:
        if "rgb" in recording.sources:
            times_s, frames = timed_frames(recording.sources["rgb"])
            height, width = frames.shape[1:3]
            face = frames[:, height // 2 - 8 : height // 2 + 4, width // 2 - 12 : width // 2 + 12]
            red, green, blue = face.mean(axis=(1, 2)).T
            assert red.mean() > blue.mean()
            # Motion moves all channels alike, and blood absorbs green most.
            change = np.log(red / green)
            change -= np.polynomial.Polynomial.fit(times_s, change, 8)(times_s)
            assert np.corrcoef(change, scene.physiology.pulse(times_s))[0, 1] > 0.5


def test_datasets_differ_in_heart_rate():
    def median_bpm(dataset):
        people = roster(dataset, 25)
        scenes = [s for p in people for s in layout(dataset).scenes(p, SETTINGS).values()]
        return np.median([scene.physiology.mean_hr_bpm(0, 12) for scene in scenes])

    assert median_bpm("pure") + 5 < median_bpm("vipl") < median_bpm("ubfc") - 5


@pytest.mark.parametrize("dataset", INDOOR)
def test_no_two_people_share_a_file(dataset):
    settings = SETTINGS.model_copy(update={"recordings": 6})
    names = [name for p in roster(dataset, 4) for name in layout(dataset).scenes(p, settings)]
    assert len(set(names)) == len(names) >= 4
