"""Table 2 on a download, and on one with ten times the recordings, from the jobs' own records."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import Row
from vitalflow.simulation.layouts.physdrive import scenes, write_clips, write_segment
from vitalflow.simulation.roster import roster
from vitalflow.simulation.settings import SimulationSettings

_SETTINGS = {
    "methods": ["pos", "physnet", "rhythmnet", "radar-phase", "vitanet"],
    "seeds": 1,
    "reduced": True,
    "compute": {"threads": 1},
    "recipes": {"all": {"training": {"steps": 20, "batch_size": 4}}},
}


def write_download(root: Path, drivers: int, recordings: int) -> None:
    """Every recording is a link to the same 20 s of colour video or radar."""
    simulation = SimulationSettings(recordings=1, duration_s=20, frame_height=96)
    people, one = roster("physdrive", drivers), root.with_name("one")
    (scene,) = scenes(people[0], simulation).values()
    write_segment(scene, one / "segment", simulation)
    (one / "segment" / "Video" / "IR.mp4").unlink()
    write_clips(scene, one, "clip", simulation.radar_loops)
    for name in (person.name for person in people):
        for take, segment in enumerate(["AS", "BS"][:recordings]):
            shutil.copytree(one / "segment", root / name / segment, copy_function=os.link)
            shutil.copytree(one / "clip0", root / name / f"{name}_{take}0", copy_function=os.link)


def job_records(drivers: int, recordings: int) -> pd.DataFrame:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_download(folder / "data", drivers, recordings)
        config = _SETTINGS | {"datasets": {"physdrive": "data"}}
        (folder / "settings.json").write_text(json.dumps(config))
        command = [Path(sys.executable).with_name("vitalflow"), "run", "--configfile"]
        subprocess.run([*command, "settings.json"], cwd=folder, capture_output=True, check=True)
        records = (folder / "results" / "paper" / ".jobs").rglob("*.json")
        return pd.DataFrame(json.loads(path.read_bytes()) for path in records)


def growth() -> pd.DataFrame:
    """By rule: the large run's total CPU time, and its largest job's memory, over the small's."""
    small, large = (
        job_records(*size).groupby("step").agg({"cpu_s": "sum", "peak_mb": "max"})
        for size in ((10, 1), (50, 2))
    )
    return (large / small).assign(share=large["cpu_s"] / small["cpu_s"].sum())


def measure() -> list[Row]:
    grown, work = growth(), "Table 2 with ten times the recordings"
    return [
        Row(work, "CPU time of all jobs ÷ the small run's", grown["share"].sum(), "≤ 10"),
        Row(work, "the same for the worst rule", grown["cpu_s"].max(), "≤ 10"),
        Row(work, "peak memory ÷ the small run's, worst rule", grown["peak_mb"].max(), "≤ 1.2"),
    ]
