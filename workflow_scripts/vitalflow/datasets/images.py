"""Frames and ready-made STMaps in image files, whose size is checked before they are decoded."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vitalflow.datasets.faults import blaming, opened
from vitalflow.datasets.recording import StmapImage
from vitalflow.errors import BadData
from vitalflow.limits import (
    MAX_STMAP_ROWS,
    MAX_VIDEO_S,
    check_duration,
    check_frame_size,
    refuse_over,
)

if TYPE_CHECKING:
    from PIL.Image import Image

_FRAME_FORMATS = ["PNG", "JPEG", "BMP", "TIFF", "PPM", "WEBP"]


def read_frame(path: Path) -> np.ndarray:
    """Upright: 8-bit RGB, or grey of 8 or 16 bits."""
    from PIL import ImageOps

    with _open_image(path, _FRAME_FORMATS) as image:
        check_frame_size(path, *image.size)
        is_deep = image.mode.startswith("I")
        with blaming(f"{path} is not a readable image"):
            ImageOps.exif_transpose(image, in_place=True)
            pixels = np.asarray(image if is_deep or image.mode == "L" else image.convert("RGB"))
    return pixels.astype(np.uint16) if is_deep else pixels


def stmap_frames(source: StmapImage) -> int:
    with _open_stmap(source) as image:
        return image.width


def read_stmap(source: StmapImage) -> np.ndarray:
    """(frames, regions, RGB) float32."""
    with _open_stmap(source) as image, blaming(f"{source.path} is not a readable PNG image"):
        pixels = np.asarray(image.convert("RGB"))
    return pixels.swapaxes(0, 1).astype(np.float32, order="C")


@contextmanager
def _open_stmap(source: StmapImage) -> Iterator[Image]:
    with _open_image(source.path, ["PNG"]) as image:
        refuse_over(MAX_STMAP_ROWS, image.height, "rows", source.path)
        check_duration(source.path, image.width / source.rate_hz, MAX_VIDEO_S)
        if image.mode.startswith("I"):
            raise BadData(f"{source.path} is in 16-bit grey, but an STMap is in colour")
        yield image


@contextmanager
def _open_image(path: Path, formats: list[str]) -> Iterator[Image]:
    from PIL import Image

    with opened(path) as file:
        # The limits that follow are stricter than the size at which Pillow warns.
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with blaming(f"{path} is not a readable image"), quiet:
            try:
                image = Image.open(file, formats=formats)
            except Image.UnidentifiedImageError:
                raise BadData(f"{path} is not a {' or '.join(formats)} image") from None
        with image:
            yield image
