"""Simulated H.264 video of a talking driver on a rough road."""

from pathlib import Path

import av
import numpy as np

from vitalflow.simulation.camera import film
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.scene import Scene

RATE_HZ = 30
CLIP_S = 10
# 2.1 Mbit/s at 576p and 7.5 at 1080p. Cameras mostly spend more, which flatters the ratio.
_BITS_PER_PIXEL = 0.12


def hard_scene(seed: int, light: str = "noon") -> Scene:
    physiology = Physiology.draw(np.random.default_rng(seed), CLIP_S, 75, 15)
    return Scene(physiology, PRESETS["hard"], CLIP_S, seed, seed, light, True, 1.0, seed % 3)


def encode_clip(path: Path, width: int, height: int) -> Path:
    times_s = np.arange(CLIP_S * RATE_HZ) / RATE_HZ
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE_HZ, {"preset": "superfast"})
        stream.cctx.width, stream.cctx.height = width, height
        stream.cctx.bit_rate = round(_BITS_PER_PIXEL * width * height * RATE_HZ)
        for pixels in film(hard_scene(100), "rgb", times_s, width, height):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
        container.mux(stream.encode())
    return path


def repeat_packets(clip: Path, path: Path, repeats: int) -> Path:
    with av.open(str(path), "w") as container:
        for repeat in range(repeats):
            with av.open(str(clip)) as source:
                video = source.streams.video[0]
                if not repeat:
                    stream = container.add_stream_from_template(video)
                delay = int(repeat * CLIP_S / video.time_base)
                for packet in source.demux(video):
                    if packet.size:
                        packet.pts, packet.dts = packet.pts + delay, packet.dts + delay
                        packet.stream = stream
                        container.mux(packet)
    return path
