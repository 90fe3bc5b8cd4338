"""Fetches Face Mesh's weights once, into the user's cache.

They are Google's (Apache-2.0), from the wheel of MediaPipe 0.10.14. pip fetches it, so a site's
mirror is used, and nothing in it is installed or run.
"""

import hashlib
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from vitalflow.errors import UserError
from vitalflow.storage import atomic_path

NEAR_DETECTOR = "face_detection_short_range.tflite"
FAR_DETECTOR = "face_detection_full_range_sparse.tflite"
LANDMARKS = "face_landmark.tflite"
CACHE_VARIABLE = "VITALFLOW_CACHE"

_DOWNLOAD = (
    *("download", "mediapipe==0.10.14", "--no-deps", "--only-binary=:all:", "--quiet"),
    *("--python-version=3.12", "--platform=manylinux2014_x86_64"),
)
_WHEEL_SHA256 = "9b1e72d754cd9e1b4b88d80ec9ead2f1cbe8424b7f883d3bda53341b982a9f8b"


def fetch_weights() -> Path:
    """The folder that holds the three files."""
    folder = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("vitalflow")) / "face-mesh"
    names = {NEAR_DETECTOR, FAR_DETECTOR, LANDMARKS}
    if all((folder / name).exists() for name in names):
        return folder
    print(f"Fetching Face Mesh's weights (36 MB, once) into {folder}", file=sys.stderr)
    try:
        with TemporaryDirectory() as scratch, zipfile.ZipFile(_download(Path(scratch))) as wheel:
            for member in wheel.namelist():
                if (name := Path(member).name) in names:
                    with atomic_path(folder / name) as partial:
                        partial.write_bytes(wheel.read(member))
    except OSError as error:
        raise UserError(
            f"cannot fetch Face Mesh's weights into {folder} ({error}); copy that folder from a "
            f"machine with a network, or set {CACHE_VARIABLE} to another cache"
        ) from None
    return folder


def _download(folder: Path) -> Path:
    # -P, so that no `pip.py` among the user's files is run.
    command = [sys.executable, "-P", "-m", "pip", *_DOWNLOAD, f"--dest={folder}"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise OSError(result.stderr.strip().rpartition("\n")[2])
    (wheel,) = folder.iterdir()
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != _WHEEL_SHA256:
        raise OSError(f"{wheel.name} is not the file that its makers published")
    return wheel


if __name__ == "__main__":
    fetch_weights()
