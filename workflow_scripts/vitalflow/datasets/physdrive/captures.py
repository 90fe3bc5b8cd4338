"""Finds PhysDrive's raw DCA1000 captures, with their settings and their wall-clock spans."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from vitalflow.datasets.labels import reported
from vitalflow.datasets.physdrive import names
from vitalflow.datasets.physdrive.stamps import stamp_s
from vitalflow.datasets.search import Finds, Search
from vitalflow.datasets.text_table import open_text
from vitalflow.datasets.walk import Folder, is_junk, plain_name
from vitalflow.errors import BadData
from vitalflow.limits import MAX_CONFIG_BYTES
from vitalflow.radar.config import PHYSDRIVE, is_radar_config, read_config

_CAPTURE_FILE = re.compile(r"(.+)_raw_(?:([0-9]+)\.bin|logfile\.csv)")
# The log's times are whole seconds, and the recorder starts and stops apart from the radar.
_LOG_SLACK_S = 5.0


@dataclass(frozen=True)
class Capture:
    driver: str
    parts: tuple[Path, ...]
    config: Path | None
    log: Path
    start_s: float
    end_s: float


def collect(folder: Folder, finds: Finds, search: Search) -> None:
    for file in folder.files:
        if not (match := _CAPTURE_FILE.fullmatch(plain_name(file))):
            continue
        if place := names.driver_above(folder.path):
            driver, between = place
            role = str(int(match[2])) if match[2] else "log"
            finds.add("/".join((driver, *between, match[1])), role, file)
        else:
            search.report(folder.path, "holds a raw capture, but is in no driver's folder")


def captures(finds: Finds, search: Search) -> list[Capture]:
    found = []
    for key, files in finds.items():
        with reported(next(iter(files.values())).parent, search.problems):
            found.append(_capture(key.split("/")[0], files, search))
    return found


def logged_span_s(log: Path) -> tuple[float, float]:
    """The log gives whole seconds, and the first frame may come up to a second after its start."""
    with open_text(log) as file:
        text = file.read()
    times_s = []
    for edge in ("start", "end"):
        lines = re.findall(rf'(?i)capture\W+{edge}\W+time\W+([^\n\t,;|"]*)', text)
        times_s.append(stamp_s(lines[-1]) if lines else math.nan)
        if math.isnan(times_s[-1]):
            raise BadData(
                f"{log.name} has no line like 'Capture {edge} time - Mon Jan 26 10:23:07 2026'"
            )
    return times_s[0], times_s[1]


def _capture(driver: str, files: dict[str, Path], search: Search) -> Capture:
    part_count = max(1, len(files) - ("log" in files))
    if missing := [number for number in range(part_count) if str(number) not in files]:
        raise BadData(f"{driver}'s raw capture is missing part {missing[0]}")
    if "log" not in files:
        raise BadData(f"{driver}'s raw capture has no *_Raw_LogFile.csv, so its clock is unknown")
    parts = tuple(files[str(number)] for number in range(part_count))
    config = config_above(parts[0], search.roots)
    capture = Capture(driver, parts, config, files["log"], *logged_span_s(files["log"]))
    # The capture is kept: what it holds is sound, and the settings may name another .cfg.
    with reported(parts[-1], search.problems):
        _check_length(capture)
    return capture


def _check_length(capture: Capture) -> None:
    waveform = read_config(capture.config) if capture.config else PHYSDRIVE
    size = sum(part.stat().st_size for part in capture.parts)
    held_s = size / waveform.frame_bytes / waveform.rate_hz
    logged_s = capture.end_s - capture.start_s
    if abs(held_s - logged_s) > _LOG_SLACK_S:
        raise BadData(
            f"{capture.driver}'s raw capture holds {held_s:.0f} s but its log says "
            f"{logged_s:.0f} s: a last part is missing, or the radar's settings are others"
        )


def config_above(part: Path, roots: list[Path]) -> Path | None:
    """The nearest radar .cfg, looking as far up as the root or the folder of drivers."""
    for folder in part.parents:
        configs = {
            tuple(_lower_text(path).split()): path
            for path in sorted(folder.glob("*.[cC][fF][gG]"), reverse=True)
            if path.is_file() and not is_junk(path.name) and is_radar_config(path)
        }
        if len(configs) > 1:
            listed = ", ".join(sorted(path.name for path in configs.values()))
            raise BadData(f"{folder} has differing radar settings ({listed}); keep one there")
        if configs:
            return next(iter(configs.values()))
        inside_root = any(root in folder.parents for root in roots)
        if not inside_root and not names.driver_above(folder):
            break
    return None


def _lower_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read(MAX_CONFIG_BYTES).lower()
