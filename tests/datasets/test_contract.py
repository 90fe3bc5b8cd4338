"""What every reader promises, checked on each dataset's own small download."""

import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from typing import get_args

import numpy as np
import pytest
from pydantic import TypeAdapter

from tests.datasets import trees
from tests.datasets.files import pulse, put, reasons
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.recording import Scan
from vitalflow.datasets.registry import reader
from vitalflow.errors import BadData
from vitalflow.names import PublicDataset, Signal

DATASETS = get_args(PublicDataset)


@pytest.fixture(scope="module", params=DATASETS)
def download(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("download") / "data set"
    names = getattr(trees, request.param)(root)
    return reader(request.param), root, names


def as_json(scan, root):
    return TypeAdapter(Scan).dump_json(scan).decode().replace(str(root), "ROOT")


def contents(root):
    return {path: path.stat().st_mtime_ns for path in root.rglob("*")}


def test_a_clean_download_is_found_whole_and_left_untouched(download):
    module, root, names = download
    before = contents(root)
    scan = module.scan([root])
    assert sorted(recording.name for recording in scan.recordings) == sorted(names)
    problems = scan.problems
    for recording in scan.recordings:
        assert re.fullmatch(r"[\w-]+", recording.name) and re.fullmatch(
            r"[\w-]+", recording.subject
        )
        assert reader(recording.dataset) is module
        assert set(module.read_signals(recording, problems)) <= set(get_args(Signal))
    assert problems == []
    assert contents(root) == before
    assert module.TITLE
    assert set(module.STRATA) <= {key for r in scan.recordings for key in r.conditions}


def test_labels_and_sensors_share_the_true_clock(download):
    module, root, _ = download
    for recording in module.scan([root]).recordings:
        signals = module.read_signals(recording)
        for source in recording.sources.values():
            assert duration_s(source) == pytest.approx(trees.DURATION_S, abs=0.05)
        for wave in signals.values():
            assert wave.samples.ndim == 1
            assert wave.end_s == pytest.approx(trees.DURATION_S, abs=0.1)
        if "mmwave" not in recording.sources:
            wave = signals["pulse"]
            known = np.isfinite(wave.samples)
            assert np.corrcoef(wave.samples[known], pulse(wave.times_s[known]))[0, 1] > 0.999
        assert "device_hr" in signals or not module.DEVICE_RATE_IS_REFERENCE


def test_a_scan_survives_json(download):
    module, root, _ = download
    scan, adapter = module.scan([root]), TypeAdapter(Scan)
    assert adapter.validate_json(adapter.dump_json(scan)) == scan


def test_place_order_and_litter_change_nothing(download, tmp_path, monkeypatch):
    module, root, _ = download
    expected = as_json(module.scan([root]), root)
    moved = shutil.copytree(root, tmp_path / "数据 [v1] (copy)" / "x" / "x")
    for path in list(moved.rglob("*")):
        put(path.with_name(f"._{path.name}"), "fork")
    shutil.copytree(root, moved / "__MACOSX")
    (moved / "loop").symlink_to(moved.parent)
    listing = os.scandir

    @contextmanager
    def shuffled(path):
        with listing(path) as entries:
            found = list(entries)
        random.Random(0).shuffle(found)
        yield found

    monkeypatch.setattr(os, "scandir", shuffled)
    assert as_json(module.scan([tmp_path]), moved) == expected


def test_copies_count_once_and_partial_ones_merge(download, tmp_path):
    module, root, _ = download
    expected = as_json(module.scan([root]), root)
    whole = shutil.copytree(root, tmp_path / "whole")
    assert as_json(module.scan([root, whole, root]), root) == expected

    sensors, labels = (shutil.copytree(root, tmp_path / name) for name in ("sensors", "labels"))
    for path in (path.relative_to(root) for path in root.rglob("*") if path.is_file()):
        is_sensor = path.suffix in (".mp4", ".avi", ".mkv", ".png", ".bmp") or path.stem == "mmwave"
        ((labels if is_sensor else sensors) / path).unlink()
    merged = module.scan([sensors, labels])
    assert merged.recordings
    merged = Scan(merged.recordings, [])
    assert as_json(merged, sensors).replace(str(labels), "ROOT") == expected


@pytest.mark.parametrize("damage", ["empty", "half", "noise"])
def test_a_damaged_file_is_a_problem_and_never_a_crash(download, tmp_path, damage):
    module, root, _ = download
    copy = shutil.copytree(root, tmp_path / "copy")
    for path in [path for path in copy.rglob("*") if path.is_file() and path.stat().st_size]:
        sound = path.read_bytes()
        damaged = {"empty": b"", "half": sound[: len(sound) // 2]}
        path.write_bytes(damaged.get(damage, random.Random(0).randbytes(500)))
        scan = module.scan([copy])
        for recording in scan.recordings:
            signals = module.read_signals(recording, scan.problems)
            assert signals or scan.problems
            for source in recording.sources.values():
                with suppress(BadData):
                    assert duration_s(source) > 0
        path.write_bytes(sound)


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_wrong_root_says_what_was_expected_and_what_is_there(dataset, tmp_path):
    scan = reader(dataset).scan
    assert "is empty" in reasons(scan([tmp_path]))
    assert "No such file" in reasons(scan([tmp_path / "absent"]))
    put(tmp_path / "holiday/notes.txt")
    assert re.search("Expected .* holds holiday", reasons(scan([tmp_path])))
    archive = put(tmp_path / "downloads/part1.zip")
    assert "unpacked first: part1.zip" in reasons(scan([tmp_path]))
    assert "This is a file" in reasons(scan([archive]))


def test_planning_imports_no_heavy_library(tmp_path):
    trees.physdrive(tmp_path)
    code = (
        "import sys, pathlib; from vitalflow.datasets.registry import reader\n"
        f"for key in {DATASETS}: reader(key).scan([pathlib.Path(sys.argv[1])])\n"
        "print(*{'av', 'cv2', 'h5py', 'pandas', 'scipy', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split() == []
