"""A ready-made STMap as a prepared recording. It has no crops or traces."""

from pathlib import Path

import numpy as np

from vitalflow.datasets.images import read_stmap
from vitalflow.datasets.recording import StmapImage
from vitalflow.prepared import write_about
from vitalflow.video.grid import RATE_HZ


def prepare_stmap_image(source: StmapImage, folder: Path) -> None:
    assert source.rate_hz == RATE_HZ
    stmap = read_stmap(source)
    frames = len(stmap)
    arrays = {"stmap": stmap, "valid": np.ones(frames, bool), "gap": np.zeros(frames, bool)}
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values)
    write_about(folder, RATE_HZ, frames, ready_made_stmap=True)
