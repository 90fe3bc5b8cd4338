"""How long a source lasts, from headers and timestamps alone."""

from vitalflow.datasets.clocks import check_frame_rate, frame_interval_s, frame_times_s
from vitalflow.datasets.images import stmap_frames
from vitalflow.datasets.mat_video import frame_count
from vitalflow.datasets.recording import MatVideo, RadarCapture, RadarClip, Source, StmapImage
from vitalflow.radar.capture import Capture
from vitalflow.radar.config import PHYSDRIVE, read_config
from vitalflow.radar.prepare import clip_frames, frame_spans


def duration_s(source: Source) -> float:
    """n frames last n / rate seconds."""
    if isinstance(source, RadarCapture):
        return _capture_s(source)
    if isinstance(source, RadarClip):
        return clip_frames(source.path) / PHYSDRIVE.rate_hz
    if isinstance(source, MatVideo):
        return frame_count(source) / source.rate_hz
    if isinstance(source, StmapImage):
        return stmap_frames(source) / source.rate_hz
    times_s = frame_times_s(source)
    interval_s = frame_interval_s(times_s)
    check_frame_rate(source.path, interval_s)
    return float(times_s[-1]) + interval_s


def _capture_s(source: RadarCapture) -> float:
    config = read_config(source.config) if source.config else PHYSDRIVE
    capture = Capture(source.parts, config)
    # It refuses a span that is empty or too long.
    frame_spans(source, capture)
    left_s = capture.frames / config.rate_hz - source.start_s
    return left_s if source.duration_s is None else min(left_s, source.duration_s)
