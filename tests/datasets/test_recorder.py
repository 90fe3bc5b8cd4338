import re
from datetime import timedelta

import numpy as np
import pytest

from tests.datasets.files import breath, clock, ecg, error, lines
from tests.datasets.physdrive_trees import LOG_START, recorder, recorder_rows
from vitalflow.datasets.physdrive.recorder import read_recorder, recorded_span_s
from vitalflow.datasets.physdrive.stamps import ORIGIN, stamp_s
from vitalflow.errors import BadData

START_S = (LOG_START - ORIGIN).total_seconds()
HEADER = "StorageTime,ECG_HR,ECG,RESP"

SAVED_AS = {
    "semicolons and decimal commas": lambda row: row.replace(",", ";").replace(".", ","),
    "tabs": lambda row: row.replace(",", "\t"),
    "quotes": lambda row: '"' + row.replace(",", '","') + '"',
    "blank rows": lambda row: f"{row}\n,,,\n",
    "slashes": lambda row: row.replace("2026-01-26", "2026/1/26"),
    "day first": lambda row: row.replace("2026-01-26", "26.01.2026"),
    "whole seconds bare": lambda row: row.replace(".000000", ""),
    "title": lambda row: re.sub("^Storage", "\ufeffECG export, time of day\n\nstorage ", row),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_resaved_files_give_the_same_signals(tmp_path, save):
    path = lines(tmp_path / "a.csv", map(save, [HEADER, *recorder_rows(clock(2, 500))]))
    first_s, signals = read_recorder(path)
    assert first_s == START_S
    assert recorded_span_s(path) == pytest.approx((START_S, START_S + 1.998), abs=1e-6)
    assert len(signals["ecg"].samples) == 1000
    assert error(signals["ecg"], ecg) < 1e-4 and error(signals["breath"], breath) < 1e-4


def test_holes_become_nan_and_a_cut_last_line_is_dropped(tmp_path):
    path = recorder(tmp_path / "a.csv", np.r_[0:1000, 1200:2000] / 1000)
    path.write_bytes(path.read_bytes() + b"2026-01-26 10:23:0")
    wave = read_recorder(path)[1]["ecg"]
    assert np.flatnonzero(np.isnan(wave.samples)).tolist() == list(range(1000, 1200))
    assert error(wave, ecg) < 1e-4
    assert recorded_span_s(path)[1] == pytest.approx(START_S + 1.999, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "later_s"),
    [
        ("Mon Jan 26 10:23:07 2026", 0),
        ("2026-01-26T10:23:07.25Z", 0.25),
        ("1/26/2026 10:23:07 PM", 12 * 3600),
        ("2026-02-01 10:23:07", timedelta(days=6).total_seconds()),
        ("639050197875000000", 0.5),
    ],
)
def test_spellings_of_a_time(text, later_s):
    assert stamp_s(text) == START_S + later_s


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (["timestamp,HR", "1,70"], "no header names"),
        ([HEADER, "23:07.1,7,1,1", "23:07.2,7,1,1"], "no row has"),
        ([HEADER, "01/02/2026 10:23:07.1,7,1,1"], "day or month first"),
        ([HEADER, *recorder_rows(np.array([5, 5.1, 0, 0.1]))], "runs backwards"),
        ([HEADER, *recorder_rows(np.r_[clock(1, 100), 1e8])], "spread over"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, rows, reason):
    with pytest.raises(BadData, match=reason):
        read_recorder(lines(tmp_path / "a.csv", rows))
