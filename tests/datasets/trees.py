"""A small download of each dataset, written from its description and not by the simulator.

Each function writes recordings of `DURATION_S` that hold `files.pulse`, and returns their names.
"""

import json

import numpy as np

from tests.datasets import physdrive_trees
from tests.datasets.files import breath, clock, images, lines, mat, mat73, pulse, put, stmap, video

DURATION_S = 4
EPOCH_NS = 1_392_643_993_642_815_000


def physdrive(root):
    physdrive_trees.segment(root / "RGB and IR (one subject sample)/AMH1/AS", DURATION_S, level="")
    physdrive_trees.clip(root / "mmWave/AFH1/AFH1_010", seed=0, frames=20 * DURATION_S)
    return {"AMH1_AS", "AFH1_010"}


def pure_recording(frames, log, faults=None):
    frame_ns = [EPOCH_NS + round(t * 1e9) for t in clock(DURATION_S, 29.9)]
    images(frames, [*(f"Image{ns}.png" for ns in frame_ns), "Thumbs.db", "01-01.avi"])
    sound = {"pulseRate": 72, "o2saturation": 97, "probeError": False, "searching": False}
    packets = [
        {
            "Timestamp": EPOCH_NS + round(t * 1e9),
            "Value": sound | {"waveform": round(50 + 40 * pulse(t))} | (faults or {}).get(at, {}),
        }
        for at, t in enumerate(clock(DURATION_S, 57.7) - 0.04)
    ]
    put(
        log, json.dumps({"/Image": [{"Timestamp": ns} for ns in frame_ns], "/FullPackage": packets})
    )


def pure(root):
    pure_recording(root / "01-01/01-01", root / "01-01/01-01.json")
    pure_recording(root / "02-04", root / "02-04.json")
    pure_recording(root / "10-06", root / "10-06/10-06.json")
    (root / "06-02").mkdir()
    return {"01-01", "02-04", "10-06"}


def ubfc_truth(path, times_s):
    rows = (pulse(times_s), np.full(len(times_s), 60), times_s)
    lines(path, ["".join(f"{value:16.7e}" for value in row) for row in rows])


def ubfc(root):
    second, first = root / "DATASET_2/subject25", root / "DATASET_1/5-gt"
    video(second / "vid.avi", 23 * DURATION_S, 23)
    ubfc_truth(second / "ground_truth.txt", clock(DURATION_S, 23))
    video(first / "vid-001 (1).avi", 115, 28.67)
    times_ms = 11 + np.round(1000 * clock(DURATION_S, 62)).astype(int)
    lines(first / "gtdump.xmp", [f"{t},72,98,{500 + 200 * pulse(t / 1000):.0f}" for t in times_ms])
    put(root / "readme.txt", "UBFC")
    return {"subject25", "5-gt"}


def mmpd_file(path, **changes):
    times_s = clock(DURATION_S, 30)
    frames = np.zeros((len(times_s), 8, 6, 3), np.float32)
    notes = {"light": "LED-low", "motion": "Stationary", "exercise": "False", "gender": "male"}
    notes |= {"skin_color": np.array([[4]]), "glasser": "True"}
    return mat(path, **{"video": frames, "GT_ppg": pulse(times_s)[None]} | notes | changes)


def mmpd(root):
    mmpd_file(root / "subject1/p1_0.mat")
    mmpd_file(root / "subject10/p10_19.mat", light="Nature", motion="Watching Videos")
    put(root / "size.csv", "p1_0.mat,1")
    return {"p1_0", "p10_19"}


def ibvp(root):
    times_s = clock(DURATION_S, 30)
    for folder in (root / "p01_a", root / "Confidential_No-media-use/p08_d"):
        images(folder / f"{folder.name}_rgb", [f"{1000 + at}.bmp" for at in range(len(times_s))])
        images(folder / f"{folder.name}_t", [f"{1000 + at}.raw" for at in range(20)])
        rows = [f"{pulse(t):.4f},0.1,1,{0.3 if 1 <= t < 1.5 else 1},0.2" for t in times_s]
        lines(folder / f"{folder.name}_bvp.csv", ["BVP,SQPhysMD,SQ1,SQ2,Perfusion_Value", *rows])
    return {"p01_a", "p08_d"}


def scamps(root):
    times_s = clock(DURATION_S, 30)
    waves = {"d_ppg": pulse(times_s)[:, None], "d_br": breath(times_s)[:, None]}
    frames = np.zeros((3, 8, 6, len(times_s)))
    mat73(root / "Train/P000001.mat", RawFrames=frames, Xsub=frames[:, 1:7], **waves)
    mat73(root / "Val/P002800.mat", Xsub=frames[:, 1:7], **waves)
    mat73(root / "scamps_waveforms/P000001.mat", **waves)
    return {"P000001", "P002800"}


def vipl(root):
    for place, rate_hz in (("p1/v1/source1", 21), ("p1/v1-2/source4", 30), ("p97/v8/source2", 30)):
        folder, times_s = root / "data" / place, clock(DURATION_S, rate_hz)
        video(folder / "video.avi", len(times_s), 25)
        if "source2" not in place:
            lines(folder / "time.txt", np.round(1000 * times_s).astype(int))
        wave = np.round(50 + 37 * pulse(clock(DURATION_S, 60))).astype(int)
        lines(folder / "wave.csv", ["Wave", *wave])
        lines(folder / "gt_HR.csv", ["HR", 72, 255, 72, 72])
        lines(folder / "gt_SpO2.csv", ["SpO2", 44, 97, 127, 97])
    mat(root / "fold/fold1.mat", fold1=np.array([[1.0, 5.0]]))
    mat(root / "fold/fold4.mat", people=np.array([[96], [97]], np.uint8))
    return {"p1_v1_source1", "p1_v1-2_source4", "p97_v8_source2"}


def v4v_rows(name, hr_bpm=72.0):
    frames = 25 * DURATION_S
    return [f"{name}, HR" + f", {hr_bpm}" * frames, f"{name}, RR" + ", 15.0" * (frames - 1)]


def v4v_pressure(path):
    lines(path, [f"{100 + 20 * pulse(t):.3f}" for t in clock(DURATION_S, 1000)])


def v4v(root):
    first, second = root / "Phase 1_ Training_Validation sets", root / "Phase 2_ Testing set"
    video(first / "Videos/train-001_of_002/F001_T1.mkv", 25 * DURATION_S, 25)
    lines(first / "Ground truth/Physiology/F001_T1.txt", v4v_rows("F001_T1.mkv"))
    v4v_pressure(first / "Ground truth/BP_raw_1KHz/F001-T1-BP.txt")
    video(first / "Videos/valid/6497.mkv", 25 * DURATION_S, 25)
    lines(second / "validation_set_gt_release.txt", v4v_rows("6497.mkv", 80))
    v4v_pressure(second / "blood_pressure/val_set_bp/6497.txt")
    for number in (10, 1):
        video(second / f"Videos/Test/test/{number}.mkv", 25 * DURATION_S, 25)
        v4v_pressure(second / f"blood_pressure/test_set_bp/{number}.txt")
    lines(second / "test_set_gt_release.txt", v4v_rows("10.mkv", 90) + v4v_rows("1.mkv", 100))
    return {"F001_T1", "validation_6497", "test_10", "test_1"}


def buaa(root):
    first, second = root / "Sub 01/lux 10.0", root / "Sub_13lux 1.6"
    video(first / "lux10.0_APH.avi", 30 * DURATION_S)
    mat(first / "PPGData.mat", PPG={"data": pulse(clock(DURATION_S, 64))[:, None], "fs": 64})
    lines(first / "lux10.0_APH.csv", ["SPO2,PULSE", *["98,72"] * DURATION_S])
    video(second / "lux1.6_WQT.avi", 30 * DURATION_S)
    lines(second / "lux1.6_WQT_wave.csv", np.round(50 + 40 * pulse(clock(DURATION_S, 60))))
    return {"sub01_lux10_0", "sub13_lux1_6"}


def ready_made_maps(root):
    """All five datasets under one root, as NEST-rPPG hands them out."""
    times_s = clock(10, 30)
    bvp, hr = {"BVP": pulse(times_s)}, {"HR": np.full(len(times_s), 72.0)}
    for folder, picture, files in (
        ("PURE/01-01", "STMap", {"Label/BVP": bvp, "Label/HR": hr}),
        ("UBFC/subject25", "STMap", {"Label/BVP": bvp, "Label/HR": hr}),
        ("BUAA/Sub_01lux 10.0", "STMap_RGB", {"Label/BVP": bvp, "Label/HR_256": {"HR": [70, 71]}}),
        (
            "VIPL/p1_v1_source1",
            "STMap_RGB_Align_CSI",
            {"Label_CSI/BVP_Filt": bvp, "Label_CSI/HR": hr},
        ),
        ("V4V/F001_T1", "STMap_RGB", {"Label/HR": hr, "Label/RF": {"RF": np.full(300, 15.0)}}),
    ):
        stmap(root / folder / "STMap" / f"{picture}.png", len(times_s))
        for name, variables in files.items():
            mat(root / folder / f"{name}.mat", **variables)
    mat(root / "STMap_Index/PURE/01-01_1000_.mat", Path="/stale", Step_Index=0)
