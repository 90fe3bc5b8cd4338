"""What the indoor datasets' layouts share: a camera's look, and plain video and text files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from vitalflow.simulation import contact
from vitalflow.simulation.camera import Camera, film
from vitalflow.simulation.roster import Person
from vitalflow.simulation.scene import Scene
from vitalflow.simulation.settings import SimulationSettings
from vitalflow.storage import write_text
from vitalflow.video.opencv import cv2

# Uncompressed formats keep to the smallest frame in which a face is tracked.
SMALL_PX = 96


@dataclass(frozen=True)
class Studio:
    """One dataset's camera."""

    white_balance: tuple[float, float, float]
    gamma: float

    def film(
        self, scene: Scene, times_s: np.ndarray, width: int, height: int, sensor: Camera = "rgb"
    ) -> Iterator[np.ndarray]:
        """RGB frames. Infrared has three equal channels, as it does in a file."""
        gains = self.white_balance if sensor == "rgb" else (1, 1, 1)
        response = 255 * np.outer(np.linspace(0, 1, 256) ** self.gamma, gains)
        table = np.rint(response).clip(0, 255).astype(np.uint8)[None]
        for frame in film(scene, sensor, times_s, width, height):
            yield cv2.LUT(frame if frame.ndim == 3 else cv2.merge([frame] * 3), table)


def takes[Kind](
    person: Person, settings: SimulationSettings, kinds: Sequence[Kind]
) -> list[tuple[int, Kind]]:
    """The person's numbered recordings. Each person goes on where the one before left off."""
    count = min(settings.recordings, len(kinds))
    first = (person.number - 1) * count
    return [(take, kinds[(first + take) % len(kinds)]) for take in range(count)]


def clock_s(scene: Scene, rate_hz: float) -> np.ndarray:
    return np.arange(round(scene.duration_s * rate_hz)) / rate_hz


def oximeter_wave(scene: Scene, times_s: np.ndarray) -> np.ndarray:
    """Whole numbers around 50, as a finger oximeter logs them."""
    return np.rint(50 + 50 * contact.finger_pulse(scene, times_s)).astype(int)


def write_lines(path: Path, lines: Iterable[object]) -> None:
    write_text(path, "".join(f"{line}\r\n" for line in lines))


def write_raw_video(path: Path, frames: Iterable[np.ndarray], rate_hz: float) -> None:
    _encode(path, frames, rate_hz, "rawvideo", "bgr24", {})


def write_h264(path: Path, frames: Iterable[np.ndarray], rate_hz: float, scene: Scene) -> None:
    """The suffix chooses the container, which states `rate_hz` whether or not that is true."""
    crf = scene.rng("compression").uniform(*scene.preset.crf)
    # AVI cannot stamp frames that are stored out of order.
    options = {"crf": f"{crf:g}", "preset": "superfast", "bf": "0", "threads": "1"}
    _encode(path, frames, rate_hz, "libx264", "yuv420p", options)


def _encode(
    path: Path,
    frames: Iterable[np.ndarray],
    rate_hz: float,
    codec: str,
    pixel_format: str,
    options: dict[str, str],
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    converter = VideoReformatter()
    # Without bitexact, a Matroska file gets a random identifier.
    with av.open(str(path.absolute()), "w", options={"fflags": "bitexact"}) as container:
        stream = container.add_stream(codec, Fraction(rate_hz).limit_denominator(1000), options)
        assert isinstance(stream, av.VideoStream)
        stream.cctx.pix_fmt = pixel_format
        for index, pixels in enumerate(frames):
            if index == 0:
                stream.cctx.height, stream.cctx.width = pixels.shape[:2]
            frame = converter.reformat(av.VideoFrame.from_ndarray(pixels), format=pixel_format)
            frame.pts = index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
