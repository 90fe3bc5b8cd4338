"""A dry run of `paper` on all nine datasets at their real counts of subjects and recordings.

Planning reads names and content digests, so the files are stubs and frame folders are short.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
import scipy.io

from benchmarks.measuring import Row, run_vitalflow
from vitalflow.names import PublicDataset
from vitalflow.simulation.roster import roster


def _names() -> Iterator[str]:
    for driver in (person.name for person in roster("physdrive", 48)):
        for block in range(35):
            yield from (
                f"physdrive/mmWave/{driver}/{driver}_0{block}/{s}.mat"
                for s in ("mmwave", "ecg", "resp")
            )
        files = [
            "Video/RGB.mp4",
            "Video/IR.mp4",
            *(f"Label/{s}.mat" for s in ("BVP", "ECG", "RESP")),
        ]
        for segment in ("AS", "AT", "BS", "BT", "CS", "CT"):
            yield from (f"physdrive/video/{driver}/{segment}/{name}" for name in files)
    for name in (f"{subject:02d}-{task:02d}" for subject in range(1, 11) for task in range(1, 7)):
        yield f"pure/{name}/{name}.json"
        yield from (f"pure/{name}/{name}/Image{1392643993642815000 + n}.png" for n in range(20))
    yield from (
        f"ubfc/subject{n}/{f}" for n in range(1, 43) for f in ("vid.avi", "ground_truth.txt")
    )
    yield from (f"mmpd/subject{n}/p{n}_{trial}.mat" for n in range(1, 34) for trial in range(20))
    for name in (f"p{n:02d}_{scenario}" for n in range(1, 32) for scenario in "abcd"):
        yield f"ibvp/{name}/{name}_bvp.csv"
        yield from (f"ibvp/{name}/{name}_rgb/{n}.bmp" for n in range(20))
    yield from (f"scamps/P{n:06d}.mat" for n in range(1, 2801))
    takes = [(v, s) for v in range(1, 8) for s in range(1, 5)] + [(8, 2), (9, 2)]
    for folder in (f"vipl/p{n}/v{v}/source{s}" for n in range(1, 108) for v, s in takes):
        yield from (
            f"{folder}/{name}" for name in ("video.avi", "time.txt", "gt_HR.csv", "wave.csv")
        )
    for name in (f"F{n:03d}_T{task}" for n in range(1, 137) for task in range(1, 11)):
        yield from (f"v4v/Videos/{name}.mkv", f"v4v/Physiology/{name}.txt")
    for n in range(1, 14):
        for lux in (1.0, 1.6, 2.5, 4.0, 6.3, 10.0, 15.8, 25.1, 39.8, 63.1, 100.0):
            yield from (
                f"buaa/Sub {n:02d}/lux {lux}/{f}" for f in (f"lux{lux}_A.avi", "PPGData.mat")
            )


def write_stubs(data: Path) -> None:
    for number, name in enumerate(_names()):
        path = data / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.startswith(("mmpd", "scamps")):
            frames = np.zeros((2, 2, 2, 3))
            scipy.io.savemat(path, {"video": frames, "Xsub": frames, "GT_ppg": number})
        else:
            path.write_text(f"{number}\n" * 100)


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_stubs(folder / "data")
        config = {"datasets": {key: str(folder / "data" / key) for key in get_args(PublicDataset)}}
        (folder / "settings.json").write_text(json.dumps(config))
        arguments = ["run", "paper", "--dry-run", "--configfile", "settings.json"]
        first_s, _ = run_vitalflow(*arguments, folder=folder)
        again_s, printed = run_vitalflow(*arguments, folder=folder)
    jobs = next(line for line in printed.splitlines() if line.startswith("total")).split()[1]
    work = f"Planning `paper` at full size ({jobs} jobs)"
    return [Row(work, "seconds, first time", first_s), Row(work, "seconds", again_s, "≤ 15")]
