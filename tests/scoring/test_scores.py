import numpy as np
import pandas as pd
import pytest

from vitalflow.prepared import Prepared, write_about
from vitalflow.scoring.audits import AUDITS, audit_windows
from vitalflow.scoring.cells import counts
from vitalflow.scoring.protocol import Protocol
from vitalflow.scoring.scores import constant_bpm, score_windows
from vitalflow.scoring.windows import reference_windows
from vitalflow.signals.beats import analyse
from vitalflow.signals.series import Rates, Wave

TIMES_S = np.arange(55 * 30) / 30


def sine(bpm):
    return Wave(np.sin(2 * np.pi * bpm / 60 * TIMES_S), 30.0)


@pytest.fixture
def recording(tmp_path):
    """55 s, with the face lost in the second window and a clock gap in the third."""
    np.save(tmp_path / "valid.npy", (TIMES_S < 12) | (TIMES_S >= 17))
    np.save(tmp_path / "gap.npy", (TIMES_S >= 24) & (TIMES_S < 25))
    write_about(tmp_path, 30.0, len(TIMES_S))
    return Prepared(tmp_path)


@pytest.fixture
def windows(recording):
    pulse = sine(72)
    pulse.samples[(TIMES_S > 33) & (TIMES_S < 37)] = 0
    found = reference_windows(recording, "hr", "pulse", analyse("pulse", pulse), Protocol())
    return found.assign(subject="a", recording="a1")


def test_only_a_gap_or_a_bad_reference_excludes_a_window(windows):
    assert windows["start_s"].tolist() == [0, 10, 20, 30, 40]
    assert windows["exclusion"].tolist() == ["", "", "clock gap", "flat", ""]
    np.testing.assert_allclose(windows["reference_bpm"], [72, 72, np.nan, np.nan, 72], atol=0.2)


def test_a_lost_face_is_scored_as_the_constant_and_counts_add_up(windows):
    constant = pd.Series(80.0, windows.index)
    scores = score_windows(
        windows, {"a1": {"pulse_wave": sine(66)}}, ["pulse_wave"], constant, Protocol()
    )
    assert scores["answered"].tolist() == [True, False, True, True, True]
    np.testing.assert_allclose(scores["predicted_bpm"], [66, 80, 66, 66, 66], atol=0.2)
    counted = counts(scores.assign(seed=0))
    assert (
        counted["windows_expected"],
        counted["windows_scored"],
        counted["windows_excluded"],
    ) == (5, 3, 2)
    assert counted["coverage"] == pytest.approx(2 / 3)


def test_clip_rates_are_averaged_by_overlap(windows):
    rates = Rates(np.array([0.0, 7.5]), np.array([7.5, 50.0]), np.array([60.0, 100.0]))
    scores = score_windows(
        windows, {"a1": {"hr_bpm": rates}}, ["hr_bpm"], pd.Series(80.0, windows.index), Protocol()
    )
    assert scores["predicted_bpm"][0] == pytest.approx(70)


def test_the_constant_never_sees_the_subject_that_it_is_scored_on():
    windows = pd.DataFrame(
        {"subject": list("aabc"), "task": "hr", "reference_bpm": [60, 70, 80, np.nan]}
    )
    assert constant_bpm(windows, None).tolist() == [80, 80, 65, 70]
    assert constant_bpm(windows, windows[:2]).tolist() == [65] * 4
    assert constant_bpm(windows[:2], None).isna().all()


def test_the_toolbox_protocol_reads_one_coarse_rate_per_recording(tmp_path):
    for name, flag in (("valid", True), ("gap", False)):
        np.save(tmp_path / f"{name}.npy", np.full(600, flag))
    write_about(tmp_path, 30.0, 600)
    protocol = Protocol(hr_window_s="recording", readout="toolbox")
    found = reference_windows(
        Prepared(tmp_path), "hr", "pulse", analyse("pulse", sine(71.5)), protocol
    )
    assert found[["start_s", "end_s", "reference_bpm"]].to_numpy().tolist() == [
        [0, 20, 41 * 1800 / 1024]
    ]


def test_the_label_audit_on_a_real_ecg(real_recordings):
    with np.load(real_recordings / "ecg_mitdb_100.npz") as record:
        signals = {"ecg": Wave(record["ecg_mv"].astype(float), 360.0)}
    audit = AUDITS["ecg-at-20-hz"]
    assert audit.applies(signals)
    assert not audit.applies({"ecg": sine(60)})
    found = audit_windows(audit, signals, 10.0)
    assert len(found) == 60
    assert 0 < (found["predicted_bpm"] - found["reference_bpm"]).abs().mean(skipna=False) < 1.5
