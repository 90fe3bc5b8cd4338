"""A ready-made STMap as a prepared recording. It has no crops or traces."""

from pathlib import Path

import numpy as np

from vitalflow.datasets.clocks import MAX_DURATION_S
from vitalflow.datasets.recording import StmapImage
from vitalflow.errors import BadData
from vitalflow.prepared import write_about
from vitalflow.video.grid import RATE_HZ

_MOST_ROWS = 256


def prepare_stmap_image(source: StmapImage, folder: Path) -> None:
    from PIL import Image

    assert source.rate_hz == RATE_HZ
    try:
        with Image.open(source.path, formats=["PNG"]) as image:
            if image.height > _MOST_ROWS or image.width > MAX_DURATION_S * RATE_HZ:
                raise BadData(
                    f"{source.path} is {image.width}×{image.height}, too large for an STMap"
                )
            stmap = np.asarray(image.convert("RGB"), np.float32).swapaxes(0, 1)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadData(f"{source.path} is not a readable PNG image ({error})") from error
    frames = len(stmap)
    arrays = {"stmap": stmap, "valid": np.ones(frames, bool), "gap": np.zeros(frames, bool)}
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(values))
    write_about(folder, RATE_HZ, frames, ready_made_stmap=True)
