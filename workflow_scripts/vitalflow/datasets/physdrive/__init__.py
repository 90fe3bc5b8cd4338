"""PhysDrive: the public radar clips, the video release, the authors' crops and raw captures."""

from collections.abc import Sequence
from pathlib import Path

from vitalflow.datasets.physdrive import captures, clips, names, raw, segments
from vitalflow.datasets.recording import Problem, RadarClip, Recording, Scan
from vitalflow.datasets.search import Search, absolute
from vitalflow.datasets.walk import plain_name
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

TITLE = "PhysDrive"
STRATA = ("light", "vehicle", "sex")
DEVICE_RATE_IS_REFERENCE = False

_EXPECTED = (
    "radar clips like AFH1_00/mmwave.mat, video like AFH1/AS/Video/RGB.mp4 or AFH1/A1/Align/, "
    "or a raw capture like AFH1/mmWave/adc_data_Raw_0.bin"
)


def scan(roots: Sequence[Path]) -> Scan:
    search = Search([_whole_recording(absolute(root)) for root in roots])
    segment_files, clip_files, capture_files, tables = (search.new_finds() for _ in range(4))
    for folder in search.folders():
        segments.collect(folder, segment_files, search)
        clips.collect(folder, clip_files, search)
        captures.collect(folder, capture_files, search)
        raw.collect(folder, tables)
    found = raw.with_raw_radar(
        segments.recordings(segment_files, search),
        captures.captures(capture_files, search),
        tables,
        search,
    )
    raw_drivers = {recording.subject for recording in found if "mmwave" in recording.sources}
    found += clips.recordings(clip_files, search, raw_drivers)
    return search.finish(sorted(found, key=lambda recording: recording.subject), _EXPECTED)


def read_signals(recording: Recording, problems: list[Problem] | None = None) -> dict[Signal, Wave]:
    if isinstance(recording.sources.get("mmwave"), RadarClip):
        return clips.read_signals(recording, problems)
    if "log" in recording.label_files:
        return raw.read_signals(recording, problems)
    return segments.read_signals(recording, problems)


def _whole_recording(root: Path) -> Path:
    """A root such as AFH1/AS/Video or AFH1/mmWave would leave the labels outside."""
    inner = plain_name(root) in ("video", "label", "align", "stmap", "mmwave", "hrt")
    place = names.driver_above(root)
    return root.parent if inner and place and len(place[1]) <= 2 else root
