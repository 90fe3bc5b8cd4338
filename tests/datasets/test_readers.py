"""What is particular to each dataset other than PhysDrive."""

import shutil

import numpy as np
import pytest

from tests.datasets import trees
from tests.datasets.files import (
    by_name,
    clock,
    error,
    lines,
    mat,
    pulse,
    put,
    reasons,
    stmap,
    video,
)
from vitalflow.datasets import buaa, ibvp, mmpd, pure, scamps, ubfc, v4v, vipl
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.recording import StmapImage
from vitalflow.datasets.registry import reader


def found(module, root):
    getattr(trees, module.__name__.rpartition(".")[2])(root)
    return by_name(module.scan([root]))


def holes(wave):
    return np.flatnonzero(np.isnan(wave.samples)).tolist()


def test_pure_conditions_and_a_frame_folder_as_root(tmp_path):
    recording = found(pure, tmp_path)["02-04"]
    assert (recording.subject, recording.conditions) == ("02", {"motion": "fast_translation"})
    assert pure.scan([tmp_path / "02-04"]).recordings == [recording]


def test_pure_counts_time_from_the_first_frame_present_and_drops_faults(tmp_path):
    faults = {50: {"probeError": True}, 100: {"searching": True}, 150: {"pulseRate": 0}}
    trees.pure_recording(tmp_path / "01-01", tmp_path / "01-01.json", faults)
    min((tmp_path / "01-01").glob("*.png")).unlink()
    signals = pure.read_signals(pure.scan([tmp_path]).recordings[0])
    assert signals["pulse"].start_s == pytest.approx(-0.04 - 1 / 29.9)
    assert {50} <= set(holes(signals["pulse"])) <= {49, 50, 51}
    assert {50, 100, 150} <= set(holes(signals["device_hr"]))
    assert np.nanmin(signals["device_hr"].samples) == 72


def test_ubfc_parts(tmp_path):
    recordings = found(ubfc, tmp_path)
    assert recordings["5-gt"].conditions["part"] == "dataset_1"
    assert recordings["subject25"].conditions["part"] == "dataset_2"
    assert ubfc.read_signals(recordings["5-gt"])["spo2"].start_s == 0.011


def test_ubfc_trusts_its_own_times_even_if_some_repeat(tmp_path):
    video(tmp_path / "subject1/subject1/vid.avi", 230, 30)
    times_s = clock(10, 23)
    times_s[[40, 90]] = times_s[[39, 89]]
    trees.ubfc_truth(tmp_path / "subject1/ground_truth.txt", times_s)
    (recording,) = ubfc.scan([tmp_path]).recordings
    assert duration_s(recording.sources["rgb"]) == pytest.approx(10)
    wave = ubfc.read_signals(recording)["pulse"]
    assert (wave.rate_hz, holes(wave)) == (pytest.approx(23), [])


def test_mmpd_conditions_come_from_each_file(tmp_path):
    trees.mmpd_file(tmp_path / "p10_14.mat", motion="Stationary (after exercise)", exercise="True")
    trees.mmpd_file(tmp_path / "p10_0.mat", gender="female", skin_color=np.array([[3.0]]))
    put(tmp_path / "p10_6.mat", "damaged")
    recordings = found(mmpd, tmp_path)
    assert {name: " ".join(recordings[name].conditions.values()) for name in recordings} == {
        "p1_0": "led_low stationary rest male 4",
        "p10_0": "led_low stationary rest female 3",
        "p10_6": "led_high talking rest",
        "p10_14": "led_low stationary after male 4",
        "p10_19": "natural walking rest male 4",
    }
    assert recordings["p10_0"].subject == "subject10"


@pytest.mark.parametrize("header", ["BVP,SQPhysMD,SQ1,SQ2,Perfusion_Value", "0a,1b,2c,3d,4e"])
def test_ibvp_poor_stretches_become_holes(tmp_path, header):
    recording = found(ibvp, tmp_path)["p08_d"]
    path = recording.label_files["bvp"]
    lines(path, [header, *path.read_text().splitlines()[1:]])
    assert holes(ibvp.read_signals(recording)["pulse"]) == list(range(30, 45))
    assert (recording.subject, recording.conditions["motion"]) == ("p08", "moving")


def test_scamps_label_only_files_are_no_recordings(tmp_path):
    recording = found(scamps, tmp_path)["P000001"]
    assert recording.sources["rgb"].path.parent.name == "Train"
    assert set(scamps.read_signals(recording)) == {"pulse", "breath"}
    scan = scamps.scan([tmp_path / "scamps_waveforms"])
    assert scan.recordings == [] and "holds no frames" in reasons(scan)


def test_vipl_cameras_folds_and_fault_codes(tmp_path):
    recordings = found(vipl, tmp_path)
    infrared, phone = recordings["p1_v1-2_source4"], recordings["p97_v8_source2"]
    assert list(infrared.sources) == ["nir"]
    assert infrared.conditions == {"scenario": "v1", "camera": "source4", "fold": "1"}
    assert phone.conditions["fold"] == "4"
    assert phone.sources["rgb"].duration_s == trees.DURATION_S
    signals = vipl.read_signals(phone)
    assert (holes(signals["device_hr"]), holes(signals["spo2"])) == ([1], [0, 2])
    assert by_name(vipl.scan([tmp_path / "data"])) == recordings


def test_v4v_finds_each_videos_own_rows(tmp_path):
    recordings = found(v4v, tmp_path)
    hr_bpm = {n: v4v.read_signals(r)["device_hr"].samples.mean() for n, r in recordings.items()}
    assert hr_bpm == {"F001_T1": 72, "validation_6497": 80, "test_10": 90, "test_1": 100}
    assert {recording.subject for recording in recordings.values()} == {
        "F001",
        "validation",
        "test",
    }
    assert set(v4v.read_signals(recordings["F001_T1"])["device_rr"].samples) == {15}


def test_v4v_repackaged_and_with_a_number_in_both_sets(tmp_path):
    video(tmp_path / "train_val/data/M002_T10/video.mkv", 100, 25)
    lines(tmp_path / "train_val/data/M002_T10/label.txt", trees.v4v_rows("M002_T10.mkv"))
    for folder, name, hr_bpm in (("valid", "validation", 80), ("test", "test", 90)):
        video(tmp_path / folder / "1.mkv", 100, 25)
        lines(tmp_path / f"{name}_set_gt_release.txt", trees.v4v_rows("1.mkv", hr_bpm))
    recordings = by_name(v4v.scan([tmp_path]))
    hr_bpm = {n: v4v.read_signals(r)["device_hr"].samples.mean() for n, r in recordings.items()}
    assert hr_bpm == {"M002_T10": 72, "validation_1": 80, "test_1": 90}
    assert recordings["M002_T10"].conditions == {"sex": "male"}


def test_buaa_light_bands(tmp_path):
    levels = ["1.0", "6.3", "10.0", "15.8", "25.1", "39.8", "63.1", "100.0"]
    for lux in levels:
        put(tmp_path / f"Sub_02/Lux {lux}/lux{lux}_GDB.avi")
    conditions = [recording.conditions for recording in buaa.scan([tmp_path]).recordings]
    assert [c["lux"] for c in conditions] == levels
    assert [c["light"] for c in conditions[::2]] == ["low", "normal", "medium", "high"]
    assert [c["light"] for c in conditions[1::2]] == ["low", "normal", "medium", "high"]
    signals = buaa.read_signals(found(buaa, tmp_path)["sub01_lux10_0"])
    assert (set(signals["device_hr"].samples), set(signals["spo2"].samples)) == ({72}, {98})


class TestReadyMadeMaps:
    @pytest.fixture
    def root(self, tmp_path):
        trees.ready_made_maps(tmp_path / "maps")
        return tmp_path / "maps"

    @pytest.mark.parametrize(
        ("dataset", "name"),
        [
            ("pure", "01-01"),
            ("ubfc", "subject25"),
            ("buaa", "sub01_lux10_0"),
            ("vipl", "p1_v1_source1"),
            ("v4v", "F001_T1"),
        ],
    )
    def test_each_reader_takes_its_own_until_a_video_turns_up(self, root, dataset, name):
        module = reader(dataset)
        (recording,) = module.scan([root]).recordings
        assert recording.name == name and isinstance(recording.sources["rgb"], StmapImage)
        assert duration_s(recording.sources["rgb"]) == 10
        signals = module.read_signals(recording)
        assert "device_hr" in signals
        if dataset == "v4v":
            assert set(signals["device_rr"].samples) == {15}
        else:
            assert error(signals["pulse"], pulse) < 1e-9
        getattr(trees, dataset)(root.parent / "videos")
        assert module.scan([root.parent]) == module.scan([root.parent / "videos"])

    def test_window_rates_sit_at_their_windows_middles(self, root):
        wave = buaa.read_signals(buaa.scan([root]).recordings[0])["device_hr"]
        assert wave.times_s == pytest.approx([128 / 30, 138 / 30])

    def test_labels_left_on_the_cameras_clock(self, tmp_path):
        folder, times_s = tmp_path / "p2_v3_source3", clock(10, 21)
        stmap(folder / "STMap/STMap.png", 300)
        mat(folder / "gt/BVP.mat", BVP=pulse(times_s))
        mat(folder / "gt/Timestamp.mat", Timestamp=1000 * times_s)
        assert error(vipl.read_signals(vipl.scan([tmp_path]).recordings[0])["pulse"], pulse) < 1e-9

    def test_maps_of_unknown_people_stay_together(self, root):
        for name in ("10001", "10002"):
            shutil.copytree(root / "PURE/01-01", root / "PURE" / name)
        scan = pure.scan([root])
        assert [recording.subject for recording in scan.recordings] == ["01", "unnamed", "unnamed"]
        assert "names no person" in reasons(scan)
