"""Shares out the time of each raw capture: first to video segments, then to the HRT files."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from vitalflow.datasets.labels import reported
from vitalflow.datasets.memo import remembered
from vitalflow.datasets.physdrive import names
from vitalflow.datasets.physdrive.alignment import lead_s
from vitalflow.datasets.physdrive.captures import Capture, logged_span_s
from vitalflow.datasets.physdrive.recorder import read_recorder, recorded_span_s
from vitalflow.datasets.physdrive.segments import per_frame_signals
from vitalflow.datasets.physdrive.stamps import ORIGIN
from vitalflow.datasets.recording import Problem, RadarCapture, Recording
from vitalflow.datasets.sampling import cut, shifted
from vitalflow.datasets.search import Finds, Search
from vitalflow.datasets.walk import Folder
from vitalflow.errors import BadData
from vitalflow.names import Signal
from vitalflow.signals.series import Wave

# The authors skip shorter overlaps too.
MIN_OVERLAP_S = 20.0
# The first minute at 100 Hz is enough to align a segment, and keeps the scan quick.
_ALIGNMENT_S = 60.0
_ALIGNMENT_ROWS = slice(0, 60_000, 10)

_Span = tuple[float, float]


def collect(folder: Folder, finds: Finds) -> None:
    tables = [file for file in folder.files if file.suffix.lower() == ".csv"]
    if tables and (place := names.driver_above(folder.path)) and "hrt" in place[1]:
        driver, between = place
        for table in tables:
            finds.add(driver, "/".join((*between, table.name)), table)


def with_raw_radar(
    segments: list[Recording], captures: list[Capture], tables: Finds, search: Search
) -> list[Recording]:
    """The segments, with radar where a capture covers them, then the rest of the captured time."""
    captures_of: dict[str, list[Capture]] = defaultdict(list)
    for capture in captures:
        captures_of[capture.driver].append(capture)
    taken: dict[str, list[_Span]] = defaultdict(list)
    found = []
    for segment in segments:
        driver = segment.subject
        if driver in captures_of and (table := segment.label_files.get("recorder")):
            with reported(table, search.problems):
                segment = _paired(segment, captures_of[driver], taken[driver])
        found.append(segment)
    for driver, files in tables.items():
        for table in files.values():
            with reported(table, search.problems):
                found += _unpaired(table, captures_of[driver], taken[driver])
    for capture in captures:
        if not taken[capture.driver]:
            reason = f"{capture.driver}'s raw capture is unused: no CSV under HRT/ overlaps it"
            search.report(capture.parts[0].parent, reason)
    return found


def read_signals(recording: Recording, problems: list[Problem] | None) -> dict[Signal, Wave]:
    source, table = recording.sources["mmwave"], recording.label_files["recorder"]
    assert isinstance(source, RadarCapture) and source.duration_s is not None
    with reported(table, problems):
        zero_s = logged_span_s(recording.label_files["log"])[0] + source.start_s
        first_s, recorded = read_recorder(table)
        return {
            signal: cut(shifted(wave, first_s - zero_s), 0, source.duration_s)
            for signal, wave in recorded.items()
        }
    return {}


def _paired(segment: Recording, captures: list[Capture], taken: list[_Span]) -> Recording:
    table = segment.label_files["recorder"]
    recorded_s = _recorded_span_s(table)
    capture = max(captures, key=lambda capture: _length_s(_overlap(recorded_s, capture)))
    if _length_s(_overlap(recorded_s, capture)) < min(MIN_OVERLAP_S, _length_s(recorded_s) / 2):
        return segment
    zero_s, end_s = remembered(
        "video", segment.label_files.values(), lambda: _filmed_span_s(segment, recorded_s)
    )
    span = _overlap((zero_s, end_s), capture)
    # A source starts at its recording's zero, so only its end can give way to another segment.
    free = _free_spans(span, taken)
    if not free or free[0][0] > span[0] + 1:
        raise BadData(f"{segment.name} gets no radar, as another segment claims the same time")
    taken.append(free[0])
    radar = _source(capture, (zero_s, free[0][1]))
    return replace(segment, sources=segment.sources | {"mmwave": radar})


def _recorded_span_s(table: Path) -> _Span:
    return remembered("recorder", [table], lambda: recorded_span_s(table))


def _filmed_span_s(segment: Recording, recorded_s: _Span) -> _Span:
    """On the wall clock."""
    copies = per_frame_signals(segment, [], None)
    first_s, recorded = read_recorder(segment.label_files["recorder"], _ALIGNMENT_ROWS)
    starts = {signal: cut(wave, 0, _ALIGNMENT_S) for signal, wave in copies.items()}
    zero_s = first_s + lead_s(recorded, starts)
    return zero_s, max((zero_s + wave.end_s for wave in copies.values()), default=recorded_s[1])


def _unpaired(table: Path, captures: list[Capture], taken: list[_Span]) -> list[Recording]:
    if not captures:
        raise BadData("its driver has no usable raw capture")
    recorded_s = _recorded_span_s(table)
    if all(_length_s(_overlap(recorded_s, capture)) < MIN_OVERLAP_S for capture in captures):
        logged = " and ".join(_describe((capture.start_s, capture.end_s)) for capture in captures)
        raise BadData(
            f"it runs {_describe(recorded_s)} and the radar {logged}, "
            f"so they overlap by less than {MIN_OVERLAP_S:.0f} s"
        )
    found = []
    for capture in captures:
        for span in _free_spans(_overlap(recorded_s, capture), taken):
            if _length_s(span) >= MIN_OVERLAP_S:
                taken.append(span)
                found.append(_recording(capture, span, table))
    return found


def _recording(capture: Capture, span: _Span, table: Path) -> Recording:
    return Recording(
        "physdrive",
        f"{capture.driver}_raw_{ORIGIN + timedelta(seconds=span[0]):%Y%m%dT%H%M%S}",
        capture.driver,
        names.driver_conditions(capture.driver),
        {"mmwave": _source(capture, span)},
        {"recorder": table, "log": capture.log},
    )


def _source(capture: Capture, span: _Span) -> RadarCapture:
    start_s, duration_s = round(span[0] - capture.start_s, 6), round(_length_s(span), 6)
    return RadarCapture(capture.parts, capture.config, start_s, duration_s)


def _overlap(span: _Span, capture: Capture) -> _Span:
    return max(span[0], capture.start_s), min(span[1], capture.end_s)


def _length_s(span: _Span) -> float:
    return span[1] - span[0]


def _free_spans(span: _Span, taken: list[_Span]) -> list[_Span]:
    start_s, end_s = span
    free = []
    for taken_start_s, taken_end_s in sorted(taken):
        free.append((start_s, min(taken_start_s, end_s)))
        start_s = max(start_s, taken_end_s)
    return [piece for piece in (*free, (start_s, end_s)) if _length_s(piece) > 0]


def _describe(span: _Span) -> str:
    start, end = (ORIGIN + timedelta(seconds=round(time_s)) for time_s in span)
    return f"from {start} to {end}"
