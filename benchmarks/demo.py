"""The demo in an empty folder, without installing."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Row, run_vitalflow


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        seconds, _ = run_vitalflow("run", "--cores", 2, folder=Path(name))
    return [Row("`make demo`", "minutes on 2 cores", seconds / 60, "≤ 5")]
