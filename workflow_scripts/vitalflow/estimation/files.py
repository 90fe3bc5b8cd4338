"""Writes each recording's results under a name of its own, and never over an input."""

import os
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from vitalflow.errors import UserError
from vitalflow.estimation.results import Estimate, Window
from vitalflow.storage import atomic_path, write_json

_ENDINGS = (".rates.json", ".windows.csv", ".waves.csv", ".plot.png")


class Outputs:
    """Names repeat the recordings' paths below the folder that they share, so no two are equal."""

    def __init__(self, folder: Path, recordings: Sequence[Path], overwrite: bool) -> None:
        places = {path: Path(os.path.abspath(path)) for path in recordings}  # noqa: PTH100
        shared = os.path.commonpath([place.parent for place in places.values()])
        self._stems = {path: folder / place.relative_to(shared) for path, place in places.items()}
        self._inputs = {Path(os.path.realpath(path)) for path in recordings}
        self._overwrite = overwrite
        if folder.exists() and not folder.is_dir():
            raise UserError(f"{folder} is a file; results need a folder")
        for path in recordings:
            self._free_files(path)

    def write(self, estimate: Estimate) -> None:
        import pandas as pd

        from vitalflow.estimation.plot import plot
        from vitalflow.reporting.formats import write_csv

        rates, windows, waves, picture = self._free_files(estimate.path)
        columns = [field.name for field in fields(Window)]
        try:
            write_json(rates, {"method": estimate.method, **estimate.as_json()})
            write_csv(windows, pd.DataFrame(map(asdict, estimate.windows), columns=columns))
            write_csv(waves, pd.DataFrame(_on_one_clock(estimate)))
            with atomic_path(picture) as partial:
                plot(estimate).savefig(partial, format="png", dpi=120)
        except OSError as error:
            raise UserError(f"cannot write to {rates.parent}: {error.strerror}") from None

    def _free_files(self, recording: Path) -> list[Path]:
        files = [Path(f"{self._stems[recording]}{ending}") for ending in _ENDINGS]
        for file in files:
            place = Path(os.path.realpath(file))
            if taken := self._inputs & {place, place.parent}:
                raise UserError(f"results would be written into the recording {taken.pop()}")
            if os.path.lexists(file) and not self._overwrite:
                raise UserError(
                    f"{file} exists; choose another folder, or allow it with --overwrite"
                )
        return files


def _on_one_clock(estimate: Estimate) -> dict[str, np.ndarray]:
    """The recording's clock, or a finer one if a wave has it."""
    rate_hz = max((wave.rate_hz for wave in estimate.waves.values()), default=1.0)
    end_s = max((wave.end_s for wave in estimate.waves.values()), default=0.0)
    times_s = np.arange(round(end_s * rate_hz)) / rate_hz
    columns = {"time_s": times_s.round(4)}
    for output, wave in estimate.waves.items():
        if len(wave.samples):
            samples = np.interp(times_s, wave.times_s, wave.samples, left=np.nan)
            columns[output] = np.where(times_s < wave.end_s, samples, np.nan).astype(np.float32)
    return columns
