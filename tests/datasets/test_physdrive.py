import shutil

import numpy as np
import pytest

from tests.datasets import physdrive_trees as trees
from tests.datasets.files import (
    breath,
    by_name,
    clock,
    ecg,
    error,
    images,
    mat,
    pulse,
    put,
    reasons,
    stmap,
    video,
)
from vitalflow.datasets import physdrive
from vitalflow.datasets.memo import remembering
from vitalflow.datasets.physdrive import raw
from vitalflow.datasets.recording import ImageFolder, StmapImage, VideoFile

CSV = "Recording_Physiological_Data.csv"


def only_signals(root, problems=None):
    (recording,) = physdrive.scan([root]).recordings
    return physdrive.read_signals(recording, problems)


def test_names_give_the_conditions(tmp_path):
    for place in ("CMW3/BT", "afz12/c1", "BFY1/BFY1/A2/A2"):
        put(tmp_path / "PhysDrive(Publication)" / place / "video/Rgb.MP4")
    found = by_name(physdrive.scan([tmp_path]))
    assert {name: " ".join(recording.conditions.values()) for name, recording in found.items()} == {
        "CMW3_BT": "c male night congested talking",
        "AFZ12_CS": "a0 female noon bumpy stationary",
        "BFY1_AT": "b female cloudy flat talking",
    }
    assert list(found["CMW3_BT"].conditions) == ["vehicle", "sex", "light", "road", "motion"]
    assert found["CMW3_BT"].subject == "CMW3" and found["CMW3_BT"].approximate == ()


@pytest.mark.parametrize("root", ["", "AFH1", "AFH1/AS", "AFH1/AS/Video", "AFH1/AS/Label"])
def test_a_root_may_be_at_any_level(tmp_path, monkeypatch, root):
    trees.segment(tmp_path / "AFH1/AS")
    expected = physdrive.scan([tmp_path])
    monkeypatch.chdir(tmp_path / root)
    assert physdrive.scan([type(tmp_path)(".")]) == expected
    assert set(expected.recordings[0].sources) == {"rgb", "nir"}


def test_an_mp4_wins_over_crops_and_crops_over_a_map(tmp_path):
    working = tmp_path / "On-Road-rPPG/AFH1/A1"
    trees.labels(working, clock(2, 30))
    picture = stmap(working / "STMap/STMap_RGB.png", 60)

    def source():
        return by_name(physdrive.scan([tmp_path]))["AFH1_AS"].sources["rgb"]

    assert source() == StmapImage(picture)
    images(working / "Align", [f"{number}.png" for number in range(60)])
    assert source() == ImageFolder(working / "Align", aligned=True)
    film = video(tmp_path / "release/AFH1/AS/Video/RGB.mp4", 60)
    assert source() == VideoFile(film)


def test_the_complete_copy_of_a_file_wins(tmp_path):
    put(tmp_path / "a/AFH1/AS/RGB.mp4", "cut")
    whole = video(tmp_path / "b/AFH1 (1)/AS/RGB.mp4", 10)
    assert physdrive.scan([tmp_path]).recordings[0].sources["rgb"].path == whole


def test_missing_halves_are_reported(tmp_path):
    video(tmp_path / "AFH1/AS/RGB.mp4", 10)
    trees.labels(tmp_path / "AFH1/AT", clock(1, 30))
    put(tmp_path / "elsewhere/RGB.mp4")
    scan = physdrive.scan([tmp_path])
    assert list(by_name(scan)) == ["AFH1_AS"]
    assert physdrive.read_signals(scan.recordings[0]) == {}
    for reason in ("AFH1_AS has no labels", "AFH1_AT has labels but no video", "not in a driver's"):
        assert reason in reasons(scan)


def test_clips_are_ordered_in_time_and_cut_into_six_parts(tmp_path):
    suffixes = ["00", "05", "09", "010", "10", "12", "118", "3"]
    for seed, suffix in enumerate(suffixes):
        trees.clip(tmp_path / f"processed/AFH1_{suffix}", seed)
    scan = physdrive.scan([tmp_path])
    assert list(by_name(scan)) == [f"AFH1_{suffix}" for suffix in suffixes]
    assert [(r.conditions["road"], r.conditions["motion"]) for r in scan.recordings] == [
        *[("flat", "stationary")] * 2,
        *[("flat", "talking")] * 2,
        ("bumpy", "stationary"),
        ("congested", "talking"),
        ("congested", "stationary"),
        ("bumpy", "talking"),
    ]
    assert {recording.approximate for recording in scan.recordings} == {("road", "motion")}
    signals = physdrive.read_signals(scan.recordings[0])
    assert error(signals["ecg"], ecg) < 1e-9 and error(signals["breath"], breath) < 1e-9


def test_duplicate_clips_count_once(tmp_path):
    trees.clip(tmp_path / "AFH1_00", 1)
    trees.clip(tmp_path / "AFH1_10", 1)
    for path in (tmp_path / "AFH1_10").iterdir():
        path.write_bytes(path.read_bytes().replace(b"Created on", b"Created at"))
    trees.clip(tmp_path / "AFH1_20", 1, radar_seed=2)
    trees.clip(tmp_path / "BFH1_00", 1)
    scan = physdrive.scan([tmp_path])
    assert list(by_name(scan)) == ["AFH1_00", "AFH1_20", "BFH1_00"]
    assert "AFH1_10 is a duplicate of AFH1_00" in reasons(scan)
    assert "the radar data differ" in reasons(scan)


@pytest.mark.parametrize(
    ("video_hz", "label_hz", "label_s"), [(25, 25, 10), (25, 30, 10), (25, 25, 10.2), (30, 30, 13)]
)
def test_labels_are_never_stretched(tmp_path, video_hz, label_hz, label_s):
    video(tmp_path / "AFH1/AS/RGB.mp4", 10 * video_hz, video_hz)
    trees.labels(tmp_path / "AFH1/AS", clock(label_s, label_hz))
    wave = only_signals(tmp_path)["pulse"]
    assert error(wave, pulse) < 1e-6
    assert wave.end_s == pytest.approx(label_s)


def test_labels_follow_dropped_frames(tmp_path):
    ticks = np.r_[0:100, 160:300]
    video(tmp_path / "AFH1/AS/RGB.mp4", len(ticks), ticks=ticks)
    trees.labels(tmp_path / "AFH1/AS", ticks / 30)
    wave = only_signals(tmp_path)["pulse"]
    assert error(wave, pulse) < 1e-6
    assert np.flatnonzero(np.isnan(wave.samples)).tolist() == list(range(100, 160))


def test_a_bad_file_loses_only_its_own_signal(tmp_path):
    folder = trees.segment(tmp_path / "AFH1/AS")
    for name in ("Video/RGB.mp4", "Video/IR.mp4", "Label/ECG.mat", "Label/BVP.mat", CSV):
        put(folder / name, "damaged")
    mat(folder / "Label/BVP_Filt.mat", BVP=pulse(clock(4, 30)))
    mat(folder / "Label/HR.mat", heart=np.array([72, 255, 0, 73])[:, None])
    problems = []
    signals = only_signals(tmp_path, problems)
    assert set(signals) == {"pulse", "breath", "device_hr", "spo2"}
    assert error(signals["pulse"], pulse) < 1e-9
    np.testing.assert_array_equal(signals["device_hr"].samples, [72, np.nan, np.nan, 73])
    assert {problem.path.name for problem in problems} == {"ECG.mat", "BVP.mat", CSV}


@pytest.mark.parametrize(("rate_hz", "start_s"), [(1000, -4.321), (997, 1.5), (250, 0)])
def test_the_recorder_is_aligned_to_the_video(tmp_path, rate_hz, start_s):
    folder = trees.segment(tmp_path / "AFH1/AS", 20)
    trees.recorder(folder / CSV, start_s + clock(24, rate_hz))
    signals = only_signals(tmp_path)
    assert signals["ecg"].rate_hz == pytest.approx(rate_hz)
    assert signals["ecg"].start_s == pytest.approx(start_s, abs=0.005)
    assert error(signals["breath"], breath) < 0.01


def test_alignment_survives_drift_hum_and_an_inverted_lead(tmp_path):
    folder = trees.segment(tmp_path / "AFH1/AS", 30)
    times_s = clock(36, 500) - 3
    rows = [row.split(",")[0] for row in trees.recorder_rows(times_s)]
    raw = 900 - ecg(times_s) + np.sin(times_s) + 0.3 * np.sin(100 * np.pi * times_s)
    body = map(
        "{},{:.4f},{:.4f}".format, rows, raw, 40 + breath(times_s) + times_s / 20, strict=True
    )
    put(folder / CSV, "\n".join(["StorageTime,ECG,RESP", *body]))
    assert only_signals(tmp_path)["ecg"].start_s == pytest.approx(-3, abs=0.005)


def test_another_recordings_csv_is_not_used(tmp_path):
    folder = trees.segment(tmp_path / "AFH1/AS", 30)
    times_s = clock(30, 200)
    rows = [row.split(",")[0] for row in trees.recorder_rows(times_s)]
    body = map(
        "{},{:.4f},{:.4f}".format,
        rows,
        ecg(1.2 * times_s + 50),
        breath(1.3 * times_s + 50),
        strict=True,
    )
    put(folder / CSV, "\n".join(["StorageTime,ECG,RESP", *body]))
    problems = []
    assert only_signals(tmp_path, problems)["ecg"].rate_hz == pytest.approx(30)
    assert "at no shift" in reasons(problems)


class TestRawTree:
    @pytest.fixture
    def driver(self, tmp_path):
        trees.capture(tmp_path / "AFH1", 120, parts=12)
        return tmp_path / "AFH1"

    def test_each_csv_spans_its_overlap_with_the_log(self, driver):
        trees.recorder(driver / "HRT/a.csv", clock(40, 100) - 5)
        trees.recorder(driver / "HRT/second/b.CSV", clock(40, 100) + 90.5)
        scan = physdrive.scan([driver / "mmWave"])
        assert scan.problems == []
        assert list(by_name(scan)) == ["AFH1_raw_20260126T102307", "AFH1_raw_20260126T102437"]
        for recording, start_s, length_s in zip(
            scan.recordings, (0, 90.5), (35, 29.5), strict=True
        ):
            source = recording.sources["mmwave"]
            assert [part.name for part in source.parts] == [
                f"adc_data_Raw_{n}.bin" for n in range(12)
            ]
            assert source.config.name == "iwr1843boost.cfg"
            assert (source.start_s, source.duration_s) == pytest.approx(
                (start_s, length_s), abs=0.02
            )
            wave = physdrive.read_signals(recording)["breath"]
            assert (wave.start_s, wave.end_s) == pytest.approx((0, length_s), abs=0.02)
            assert np.abs(wave.samples - breath(wave.times_s + start_s)).max() < 1e-3

    def test_segments_take_their_share_and_no_time_counts_twice(self, driver):
        trees.recorder(driver / "HRT/whole.csv", clock(120, 100))
        shutil.copy(driver / "HRT/whole.csv", driver / "HRT/again.csv")
        trees.recorder(trees.segment(driver / "CT", 30) / CSV, clock(36, 1000) - 4, zero_s=40)
        trees.clip(driver / "AFH1_00", 0)
        trees.clip(driver.parent / "BFH1_00", 0)
        scan = physdrive.scan([driver.parent])
        paired, before, after, other = scan.recordings
        assert set(paired.sources) == {"rgb", "nir", "mmwave"} and paired.approximate == ()
        for recording, span_s in ((before, (0, 40)), (paired, (40, 30)), (after, (70, 50))):
            source = recording.sources["mmwave"]
            assert (source.start_s, source.duration_s) == pytest.approx(span_s, abs=0.02)
        assert other.name == "BFH1_00"
        assert "used in place of its 1 radar clips" in reasons(scan)

    @pytest.mark.parametrize(
        ("missing", "reason", "recordings"),
        [
            ("mmWave/adc_data_Raw_3.bin", "missing part 3", 0),
            ("mmWave/adc_data_Raw_11.bin", "holds 110 s but its log says 120 s", 1),
            ("mmWave/adc_data_Raw_LogFile.csv", "no *_Raw_LogFile.csv", 0),
            ("HRT/a.csv", "no CSV under HRT/", 0),
        ],
    )
    def test_a_missing_file_is_named(self, driver, missing, reason, recordings):
        trees.recorder(driver / "HRT/a.csv", clock(30, 50))
        (driver / missing).unlink()
        scan = physdrive.scan([driver])
        assert len(scan.recordings) == recordings
        assert reason in reasons(scan)

    def test_without_overlap_the_clips_stay(self, driver):
        trees.recorder(driver / "HRT/a.csv", clock(30, 50) + 3600)
        trees.clip(driver / "AFH1_00", 0)
        scan = physdrive.scan([driver])
        assert list(by_name(scan)) == ["AFH1_00"]
        assert "from 2026-01-26 11:23:07" in reasons(scan)

    @pytest.mark.parametrize("spoil", [lambda t: t.encode("utf-16"), lambda t: t[:20].encode()])
    def test_a_cfg_that_cannot_be_read_is_not_passed_over(self, driver, spoil):
        trees.recorder(driver / "HRT/a.csv", clock(30, 50))
        put(driver.parent / "iwr1843boost.cfg", spoil(trees.TINY_CONFIG))
        scan = physdrive.scan([driver])
        assert scan.recordings[0].sources["mmwave"].config.name == "iwr1843boost.cfg"
        assert "cannot use the radar configuration" in reasons(scan)

    def test_pairing_is_remembered_until_a_file_or_the_code_changes(self, driver, monkeypatch):
        def scanned(code="a"):
            with remembering(driver.parent / "cache.json", code):
                return physdrive.scan([driver])

        aligned, lead_s = [], raw.lead_s
        monkeypatch.setattr(raw, "lead_s", lambda *waves: aligned.append(1) or lead_s(*waves))
        table = trees.recorder(trees.segment(driver / "CT", 10) / CSV, clock(14, 1000), zero_s=40)
        assert scanned() == scanned() and len(aligned) == 1
        assert scanned("b") == physdrive.scan([driver]) and len(aligned) == 3
        trees.recorder(table, clock(14, 1000), zero_s=50)
        assert scanned("b").recordings[0].sources["mmwave"].start_s == pytest.approx(50, abs=0.02)

    def test_other_cfg_files_are_ignored(self, driver):
        trees.recorder(driver / "HRT/a.csv", clock(30, 50))
        put(driver.parent / "iwr1843boost.cfg", "[metadata]")
        assert physdrive.scan([driver]).recordings[0].sources["mmwave"].config is None
