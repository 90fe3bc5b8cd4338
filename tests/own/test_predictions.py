import pickle
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.own.sheets import blank_video, changed, fingerprints_of, planned, scan, write
from vitalflow.datasets.predictions import toolbox
from vitalflow.datasets.predictions.files import naming, read_stated
from vitalflow.datasets.predictions.pickles import read_pickle
from vitalflow.datasets.predictions.target import Names, Target
from vitalflow.datasets.recording import Recording, VideoFile
from vitalflow.errors import BadData, UserError
from vitalflow.signals.readout import average_rates, read_rates
from vitalflow.signals.series import Wave
from vitalflow.steps.own_predictions import on_clock

FRAMES_S = np.arange(500) / 25
WINDOWS_S = np.array([0.0, 10]), np.array([10.0, 20])


def pulse(times_s):
    """60 bpm, and then 90."""
    return np.sin(2 * np.pi * np.where(times_s < 10, 1, 1.5) * times_s)


@pytest.fixture
def target(tmp_path):
    (recording,) = scan(tmp_path, "subject,rgb\n007,a.mp4", {"a.mp4": blank_video(25)}).recordings
    return Target(recording, recording.sources["rgb"], frames=600, rate_hz=30)


def predicted(path, target, rate_hz=None, **columns):
    ((name, subject, stated),) = read_stated(path, columns, rate_hz)
    assert Names([target.recording]).find(name, subject) == target.recording.name
    with naming(path):
        ((output, series),) = stated.prediction(target).items()
    return on_clock(output, series, target)


def window_rates(series):
    if isinstance(series, Wave):
        assert (series.rate_hz, series.start_s, len(series.samples)) == (30, 0, 600)
        return read_rates(series, "pulse_wave", *WINDOWS_S).bpm
    return average_rates(series, *WINDOWS_S).bpm


FINE_S = np.arange(0, 20, 1 / 250)
TABLES = {
    "wave": {"recording": "007_a", "time_s": FRAMES_S[::-1], "pulse": pulse(FRAMES_S[::-1])},
    "fast wave": {"video": "C:\\x\\a.mp4", "Time (ms)": FINE_S * 1e3, "BVP": pulse(FINE_S)},
    "numbered frames": {"file": "a", "frame": np.arange(500) + 1, "rppg": pulse(FRAMES_S)},
    "a row per frame": {"subject": "007", "predicted_ppg": pulse(FRAMES_S)},
    "spans": {"recording": "manifest/007_a", "start_s": [0, 10], "end_s": [10, 20], "hr": [60, 90]},
    "held rates, named by the file": {"time": [0, 5, 10, 15], "HR (bpm)": [60, 60, 90, 90]},
}


@pytest.mark.parametrize("columns", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_tables_give_their_rates(tmp_path, target, columns, suffix):
    path, frame = tmp_path / f"a{suffix}", pd.DataFrame(columns)
    if suffix == ".csv":
        frame.to_csv(path, sep=";", decimal=",", encoding="utf-8-sig")
    else:
        frame.to_parquet(path)
    assert window_rates(predicted(path, target)) == pytest.approx([60, 90], abs=0.7)


def test_what_is_left_out_has_no_answer_and_a_wild_rate_stays(tmp_path, target):
    write(tmp_path, {"a.csv": "file,start,end,hr,guess\n,s,s,bpm,bpm\na,0,10,70,400\na,10,20,70,0"})
    rates = window_rates(predicted(tmp_path / "a.csv", target, hr_bpm="guess"))
    assert rates == pytest.approx([400, np.nan], nan_ok=True)
    pd.DataFrame({"ppg": pulse(FINE_S[:2500])}).to_csv(tmp_path / "a.csv")
    rates = window_rates(predicted(tmp_path / "a.csv", target, rate_hz=250))
    assert rates == pytest.approx([60, np.nan], nan_ok=True, abs=0.7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hr,prediction\n60,70", "say which is predicted"),
        ("hr,pred_hr\n60,70", "both hr and pred_hr"),
        ("time_s,hr\n0,1.1\n10,1.2", "looks like hertz"),
        ("time_s,hr\n0,60\n10000,70", "row 3 is at 10000 s, outside"),
        ("start_s,end_s,hr\n0,10,60\n0,10,70", "rows 2 and 3 are for the same time"),
        ("start_s,end_s,hr\n0,10,60\n10,10,70", "not after its start_s"),
        ("ppg\n1\n2\n3", "3 rows for 500 frames, and no times"),
        ("recording,hr\n,60", "row 2 names no recording"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, target, text, cause):
    write(tmp_path, {"a.csv": text})
    with pytest.raises(UserError, match=cause):
        predicted(tmp_path / "a.csv", target)


def toolbox_pickle(path, samples, size, label_type="Standardized", kept=None):
    """As the trainers store it: views of a batch's tensor, in the text order of their numbers."""
    values = np.append(np.diff(samples), 0) if label_type == "DiffNormalized" else samples
    batch = torch.tensor(values, dtype=torch.float32)[:, None]
    chunks = [batch[at * size : (at + 1) * size] for at in kept or range(len(batch) // size)]
    stored = {"007": {at: chunks[at] for at in sorted(range(len(chunks)), key=str)}}
    whole = {"predictions": stored, "labels": stored, "label_type": label_type, "fs": 30}
    path.write_bytes(pickle.dumps(whole, pickle.HIGHEST_PROTOCOL))
    return path


@pytest.mark.parametrize("label_type", ["Standardized", "DiffNormalized"])
@pytest.mark.parametrize("rate_hz", [25, 30], ids=["the video itself", "a copy at 30 Hz"])
def test_a_toolbox_pickle_is_joined_in_order_at_the_true_rate(
    tmp_path, target, label_type, rate_hz
):
    path = toolbox_pickle(
        tmp_path / "o.pickle", pulse(np.arange(0, 20, 1 / rate_hz)), 41, label_type
    )
    wave = predicted(path, target)
    assert window_rates(wave) == pytest.approx([60, 90], abs=0.7)
    assert np.corrcoef(np.diff([wave.samples[:560], pulse(wave.times_s[:560])]))[0, 1] > 0.99
    assert np.isnan(wave.samples[-5:]).all()


@pytest.mark.parametrize("label_type", ["Standardized", "DiffNormalized"])
@pytest.mark.parametrize("dataset", ["physdrive", "ibvp"])
def test_what_the_toolbox_dropped_does_not_shift_the_rest(
    tmp_path, target, make_scene, monkeypatch, dataset, label_type
):
    true = make_scene(duration_s=20).physiology.pulse(FRAMES_S)
    monkeypatch.setattr(toolbox, "contact_signals", lambda *_: {"pulse": Wave(true, 25)})
    target = replace(target, recording=replace(target.recording, dataset=dataset))
    if dataset == "physdrive":
        path, covered = toolbox_pickle(tmp_path / "o.pkl", true, 100, label_type, [1, 3, 4]), 300
    else:
        # The cut spoils the second of four chunks.
        path = toolbox_pickle(tmp_path / "o.pkl", np.delete(true, range(150, 180)), 100, label_type)
        covered = 300
    wave = toolbox.read_toolbox(path)["007"].prediction(target)["pulse_wave"]
    known = np.isfinite(wave.samples)
    assert known.sum() == pytest.approx(covered, abs=4)
    steps = np.isfinite(np.diff(wave.samples))
    assert np.corrcoef(np.diff(wave.samples)[steps], np.diff(true)[steps])[0, 1] > 0.99


def test_a_pickle_of_another_video_is_refused(tmp_path, target):
    with pytest.raises(
        UserError, match="900 values at 30 Hz do not fit the recording's 500 frames"
    ):
        predicted(toolbox_pickle(tmp_path / "o.pickle", np.ones(900), 100), target)


class Calls:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


def test_a_pickle_runs_no_code_and_reads_no_foreign_memory(tmp_path):
    mark, path = tmp_path / "ran", tmp_path / "o.pickle"
    touching = Calls(Path.touch, mark)
    rebuild, (storage, *_) = torch.ones(4).__reduce_ex__(5)
    for value in (
        touching,
        Calls(torch.storage._load_from_bytes, pickle.dumps(touching)),
        Calls(rebuild, storage, 0, (2,), (10**6,), False, {}),
        Calls(rebuild, storage, 1, (4,), (-1,), False, {}),
        Calls(rebuild, storage, 0, (10**12,), (0,), False, {}),
    ):
        path.write_bytes(pickle.dumps(value))
        with pytest.raises(BadData):
            read_pickle(path)
    assert not mark.exists()


@given(st.data())
def test_a_damaged_pickle_gives_a_message(tmp_path_factory, data):
    path = toolbox_pickle(tmp_path_factory.mktemp("damaged") / "o.pickle", np.ones(8), 4)
    stored = bytearray(path.read_bytes())
    stored[data.draw(st.integers(0, len(stored) - 1))] = data.draw(st.integers(0, 255))
    path.write_bytes(stored)
    with suppress(BadData):
        assert all(isinstance(name, str) for name in toolbox.read_toolbox(path))


@pytest.mark.parametrize(
    ("dataset", "names", "theirs"),
    [
        ("pure", ["01-01", "10-01"], "101"),
        ("ubfc", ["subject1", "subject10"], "subject1"),
        ("ibvp", ["p01_a", "p01_b"], "p01a"),
        ("scamps", ["P000001", "P000002"], "P000001.mat"),
        ("physdrive", ["AFH1_AT", "AFH1_AS"], "AFH1_A2"),
        ("mmpd", ["p1_6", "p1_4"], "subject1_L2_MO3_E2_S3_GE1_GL2_H2_MA2"),
    ],
)
def test_the_toolboxs_names_find_their_recordings(dataset, names, theirs):
    recordings = [
        Recording(
            *(dataset, name, "subject1"),
            {"light": "led_high", "motion": motion, "exercise": "rest"},
            {"rgb": VideoFile(Path("/data", f"{name}.mat"))},
        )
        for name, motion in zip(names, ["talking", "stationary"], strict=True)
    ]
    assert Names(recordings).find(theirs) == names[0]
    assert Names(recordings).find("nobody") is None
    with pytest.raises(BadData, match="may be"):
        Names(recordings).find("data")


def test_another_subjects_file_of_the_same_name_is_not_taken(tmp_path):
    names = Names(scan(tmp_path, "subject,rgb\nx,x/vid.mp4", {"x/vid.mp4": None}).recordings)
    assert names.find("vid.mp4", "X") == names.find("/home/lab/x/vid.mp4") == "x_vid"
    assert names.find("vid.mp4", "y") is None


def test_predictions_state_their_training_and_rerun_alone(lines, tmp_path):
    def theirs(**entry):
        return {"predictions": {"theirs": {"path": "theirs.csv", **entry}}}

    write(tmp_path, {"theirs.csv": "recording,hr\ns1,60"})
    for entry, cause in [
        ({}, "say in trained_on"),
        ({"trained_on": "manifest"}, "cannot be scored on it"),
        ({"trained_on": "manifest/s11"}, "unknown subject 's11'"),
        ({"trained_on": "pure", "dataset": "ubfc"}, "set dataset to one of manifest"),
    ]:
        with pytest.raises(UserError, match=cause):
            planned(**theirs(**entry))
    before = fingerprints_of("manifest", **theirs(trained_on="nothing"))
    write(tmp_path, {"theirs.csv": "recording,hr\ns1,61"})
    keys = changed(before, fingerprints_of("manifest", **theirs(trained_on="nothing")))
    assert sorted(key[0] for key in keys) == ["apply", "score", "table"]
