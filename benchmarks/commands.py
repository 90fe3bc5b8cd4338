"""`vitalflow --help` and `vitalflow estimate`, by the clock, from the start of the process."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import CLIP_S, encode_clip, repeat_packets
from benchmarks.measuring import Row, run_vitalflow

_BARS = {30: "≥ 6", 120: ""}


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        help_s, _ = min(run_vitalflow("--help", folder=folder) for _ in range(7))
        rows = [Row("`vitalflow --help`", "seconds", help_s, "< 0.3")]
        clip = encode_clip(folder / "clip.mp4", 1024, 576)
        for duration_s, bar in _BARS.items():
            path = repeat_packets(clip, folder / f"{duration_s}.mp4", duration_s // CLIP_S)
            runs = (run_vitalflow("estimate", path, "--json", folder=folder) for _ in range(3))
            seconds, answer = min(runs)
            assert json.loads(answer)["windows"]
            work = f"`vitalflow estimate`, {duration_s} s of 576p"
            rows.append(Row(work, "the video's duration ÷ time taken", duration_s / seconds, bar))
    return rows
