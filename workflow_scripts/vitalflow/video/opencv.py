"""OpenCV, imported in one place so that its commonest failure is explained."""

from vitalflow.errors import UserError

try:
    import cv2
except ImportError as error:
    if not any(library in str(error) for library in ("libGL", "libglib", "libgthread", "libxcb")):
        raise
    raise UserError(
        f"this build of OpenCV needs libGL and other desktop libraries ({error}). Replace it: "
        "pip uninstall -y opencv-python && "
        "pip install --force-reinstall --no-deps opencv-python-headless"
    ) from error

# The pictures are small and the workflow runs a job per core, so threads would only wait.
cv2.setNumThreads(1)

__all__ = ["cv2"]
