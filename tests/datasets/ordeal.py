"""Spoils one file at a time and reads the download again, under a memory and a time cap.

python -m tests.datasets.ordeal FOLDER FIRST_SEED COUNT [LAYOUT...]

It runs in a process of its own, so that the caps and any crash in a C library end only that.
"""

import faulthandler
import resource
import signal
import sys
import traceback
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

from tests.datasets import damage
from tests.datasets.read_path import AWKWARD_NAME, LAYOUTS, checked, read, write
from vitalflow.datasets.registry import reader

SPARE_BYTES = 2**30
CPU_S = 5
# Every so many cases, video goes through the tracker too.
TRACK_EVERY = 25
# V4V's lists place its numbered videos, and a SCAMPS file without frames is no recording.
NAMED_BY_CONTENT = ("v4v", "scamps")


def files_of(recording):
    files = set(recording.label_files.values())
    for source in recording.sources.values():
        for value in vars(source).values():
            for path in value if isinstance(value, tuple) else [value]:
                if isinstance(path, Path):
                    files |= set(sorted(path.glob("*.[pb][nm][gp]"))[::50]) or {path}
    return files


class Download:
    def __init__(self, layout, folder):
        self.root, self.scratch = folder / layout / AWKWARD_NAME, folder / "prepared"
        self.dataset = write(layout, self.root)
        self.recordings = self.scan()[0]
        self.outcomes = {name: read(r, self.scratch) for name, r in self.recordings.items()}
        assert self.outcomes and not any(o.exclusions or o.problems for o in self.outcomes.values())
        self.summaries = checked(self.dataset, self.root)
        self.uses = {name: files_of(recording) for name, recording in self.recordings.items()}
        self.files = sorted({*self.root.glob("fold/*")}.union(*self.uses.values()))

    def scan(self):
        scan = reader(self.dataset).scan([self.root])
        return {recording.name: recording for recording in scan.recordings}, scan.problems

    def verify(self, path, was_cut, track):
        """Returns whether the damage was noticed."""
        recordings, problems = self.scan()
        summaries = checked(self.dataset, self.root)
        noticed = False
        for name, before in self.recordings.items():
            # Raw radar is shared out by the files' own times, so there recordings may change.
            shares_time = "mmwave" in before.sources and "recorder" in before.label_files
            if name not in recordings:
                assert shares_time or self.dataset in NAMED_BY_CONTENT, f"{name} vanished"
                assert problems or recordings.keys() - self.recordings.keys()
            elif path not in self.uses[name] and recordings[name] == before:
                assert summaries[name] == self.summaries[name], f"{name} changed"
        for name, recording in recordings.items():
            if path in self.uses.get(name, [path]) or recording != self.recordings[name]:
                outcome = read(recording, self.scratch, track)
                noticed |= bool(outcome.problems or outcome.exclusions)
                assert all(0 < seconds < 200 for seconds in outcome.seconds.values())
                if was_cut and recording == self.recordings.get(name):
                    assert_right_as_far_as_it_goes(outcome, self.outcomes[name])
        return noticed or bool(problems)


def assert_right_as_far_as_it_goes(outcome, whole):
    for signal_name, wave in outcome.signals.items():
        truth = whole.signals[signal_name]
        # A stand-in, such as a per-frame copy, may be coarser. A last number may be cut itself.
        if abs(wave.rate_hz / truth.rate_hz - 1) < 0.1:
            expected = np.interp(wave.times_s, truth.times_s, truth.samples)
            error = np.nan_to_num(np.abs(wave.samples - expected))[:-2]
            spread = np.nanmax(truth.samples) - np.nanmin(truth.samples)
            assert (error <= 0.2 * spread + 1e-6).all(), f"{signal_name} is misread"


def run(download, layout, seed):
    rng = np.random.default_rng([seed, zlib.crc32(layout.encode())])
    path = damage.pick(rng, download.files)
    spoil = damage.pick(rng, damage.ways_to_spoil(path))
    print(layout, seed, spoil.__name__, path.relative_to(download.root), flush=True)
    sound = path.read_bytes()
    try:
        spoil(path, rng)
        signal.setitimer(signal.ITIMER_PROF, CPU_S)
        noticed = download.verify(path, spoil is damage.cut, seed % TRACK_EVERY == 1)
        return "refused" if noticed else "read"
    except Exception:
        print(f"FAILED {layout} {seed} {spoil.__name__} {path.name}", file=sys.stderr)
        traceback.print_exc(limit=-3)
        return "failed"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        path.write_bytes(sound)


def main(folder, first_seed, count, *layouts):
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, chain=True)
    downloads = {layout: Download(layout, Path(folder)) for layout in layouts or LAYOUTS}
    # Libraries and their threads reserve address space as they load, so they come before the cap.
    warm = Download("mmpd", Path(folder) / "warm")
    read(warm.recordings["p1_0"], warm.scratch, track=True)
    cap = psutil.Process().memory_info().vms + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    seeds = range(int(first_seed), int(first_seed) + int(count))
    ends = Counter(run(d, layout, seed) for layout, d in downloads.items() for seed in seeds)
    print(dict(ends))
    sys.exit(bool(ends["failed"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
