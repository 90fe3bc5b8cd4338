"""How large an input may be. docs/limits.md lists these beside real sizes."""

from pathlib import Path

from vitalflow.errors import BadData

MAX_SIDE_PX = 4096
MAX_VIDEO_S = 4 * 3600
MAX_VIDEO_FRAMES = 2_000_000
MIN_VIDEO_RATE_HZ = 4
# A gap is stored like any other time, so one wild timestamp could fill a disk.
MAX_GAPS_S = 60
MAX_GAPS_PER_FILMED_S = 10
MAX_STMAP_ROWS = 256

MAX_RADAR_S = 12 * 3600
# That long at 20 Hz, which is a cube of 7 GB.
MAX_RADAR_FRAMES = 864_000
MAX_RADAR_FRAME_BYTES = 32 * 2**20

MAX_SIGNAL_S = 24 * 3600
MAX_SIGNAL_SAMPLES = 50_000_000
MAX_SIGNAL_RATE_HZ = 50_000

# 0.8 GB as float64.
MAX_MAT_VALUES = 100_000_000
MAX_MAT_VIDEO_VALUES = 600_000_000
# Cells and struct fields in v5, and chunks in v7.3. Each costs far more than a value.
MAX_MAT_MEMBERS = 100_000
MAX_MAT_CHUNKS = 1_000_000

# Text that is parsed whole takes about twenty times its size in memory.
MAX_TEXT_BYTES = 100_000_000
MAX_TABLE_CELLS = 20_000_000
# The recorder's CSV is parsed row by row.
MAX_RECORDER_BYTES = 2_000_000_000
MAX_CONFIG_BYTES = 1_000_000
MAX_PICKLE_BYTES = 1_000_000_000


def refuse_over(limit: int, amount: float, unit: str, holder: Path | str) -> None:
    if amount > limit:
        shown = f"{amount:,.0f}" if amount < 1e15 else "far too many"
        raise BadData(f"{holder} has {shown} {unit}, over the limit of {limit:,}")


def check_frame_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        raise BadData(f"{path} is {width}×{height}; the limit is {MAX_SIDE_PX} pixels a side")


def check_duration(holder: Path | str, duration_s: float, limit_s: int) -> None:
    if duration_s > limit_s:
        raise BadData(f"{holder} lasts {duration_s / 3600:.3g} h; the limit is {limit_s // 3600} h")
