"""`vitalflow --help` and `vitalflow estimate`, from the start of the process to its end."""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import CLIP_S, encode_clip, repeat_packets
from benchmarks.measuring import Row, run_vitalflow


def _least_seconds(*arguments: object, folder: Path, repeats: int) -> dict[str, float]:
    """On a busy machine, only the CPU time says anything."""
    clock_s, cpu_s = [], []
    for _ in range(repeats):
        before_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        clock_s.append(run_vitalflow(*arguments, folder=folder)[0])
        cpu_s.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s)
    return {"seconds by the clock": min(clock_s), "CPU seconds": min(cpu_s)}


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        times = _least_seconds("--help", folder=folder, repeats=7)
        rows = [Row("`vitalflow --help`", kind, spent, "< 0.3") for kind, spent in times.items()]
        clip = encode_clip(folder / "clip.mp4", 1024, 576)
        for duration_s, repeats, bar in ((30, 3, "≥ 6"), (120, 1, "")):
            path = repeat_packets(clip, folder / f"{duration_s}.mp4", duration_s // CLIP_S)
            times = _least_seconds("estimate", path, "--json", folder=folder, repeats=repeats)
            work = f"`vitalflow estimate`, {duration_s} s of 576p"
            for kind, spent in times.items():
                rows.append(Row(work, f"seconds of video ÷ {kind}", duration_s / spent, bar))
    return rows
