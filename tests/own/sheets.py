"""Sheets of blank videos, for all that needs no face."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vitalflow.datasets import manifest
from vitalflow.experiment import fingerprints
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan
from vitalflow.simulation.video_files import write_video

EXAMPLES = Path(__file__).parents[2] / "examples"
DURATION_S = 20


@cache
def blank_video(rate_hz=10):
    times_s = np.arange(DURATION_S * rate_hz) / rate_hz
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "blank.mp4"
        write_video(path, (np.zeros((16, 16), np.uint8) for _ in times_s), times_s, 30)
        return path.read_bytes()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        content = blank_video() if content is None else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def scan(folder, sheet, files=()):
    write(folder, {"sheet.csv": sheet, "a.mp4": None, "b.mp4": None, **dict(files)})
    return manifest.scan([folder / "sheet.csv"])


def study(folder, subjects=10):
    """Each subject has a light and a pulse file. Returns the sheet's lines."""
    lines = ["subject,rgb,pulse,rate_hz,Room light,task"]
    for number in range(subjects):
        light = "Dark" if number % 2 else "Bright"
        lines.append(f"s{number},v{number}.mp4,p{number}.csv,60,{light},rest")
        write(folder, {f"v{number}.mp4": None, f"p{number}.csv": f"{number}\n1\n"})
    write(folder, {"sheet.csv": "\n".join(lines)})
    return lines


def planned(**config):
    return Plan(Experiment.from_config({"datasets": {"manifest": "sheet.csv"}, **config}))


def fingerprints_of(table, **config):
    fingerprints.code_digest.cache_clear()
    plan = planned(**config)
    assert plan.table(table).fingerprint
    return {key: job.fingerprint for key, job in plan.jobs.items()}


def changed(before, after):
    return {key for key in after if before.get(key) != after[key]}
