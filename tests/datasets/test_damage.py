"""Damaged files give a right result or a clear error, and awkward paths change nothing."""

import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.datasets import damage
from tests.datasets.files import put
from tests.datasets.read_path import AWKWARD_NAME, LAYOUTS, checked, read, write
from tests.radar.test_config import TEXT
from tests.video.footage import driver, encode
from vitalflow.datasets.recording import VideoFile
from vitalflow.datasets.registry import reader
from vitalflow.errors import BadData
from vitalflow.radar.config import PHYSDRIVE, read_config
from vitalflow.video.decoding import open_footage
from vitalflow.video.settings import VideoSettings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize(
    ("first_seed", "count"), [(0, 12), pytest.param(12, 600, marks=pytest.mark.slow)]
)
def test_the_whole_read_path_under_a_memory_and_time_cap(tmp_path, first_seed, count):
    command = [sys.executable, "-m", "tests.datasets.ordeal", tmp_path, str(first_seed), str(count)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    last_line = done.stdout.splitlines()[-1] if done.stdout else ""
    assert done.returncode == 0, f"{last_line}\n{done.stderr[-5000:]}"
    ends = ast.literal_eval(last_line)
    assert ends["refused"] > ends["read"] > 0


@given(st.integers(0, 2**32))
def test_a_spoilt_cfg_is_refused_or_usable(tmp_path_factory, seed):
    rng, path = np.random.default_rng(seed), tmp_path_factory.mktemp("cfg") / "a.cfg"
    for spoil in damage.ways_to_spoil(path):
        spoil(put(path, TEXT), rng)
        try:
            config = read_config(path)
        except BadData as error:
            assert "a.cfg" in str(error) and len(str(error)) < 500
        else:
            assert 0 < config.frame_bytes <= 2**25 and 0.5 <= config.rate_hz <= 1000
            assert config == PHYSDRIVE or spoil is not damage.cut


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_awkward_path_reads_like_a_plain_one(tmp_path, layout):
    def everything(root):
        dataset = write(layout, root)
        scan = reader(dataset).scan([root])
        outcomes = [
            read(recording, root.with_name(f"{root.name}.out")) for recording in scan.recordings
        ]
        assert outcomes and not any(outcome.exclusions or outcome.problems for outcome in outcomes)
        waves = [wave.samples.tobytes() for o in outcomes for wave in o.signals.values()]
        checked(dataset, root, as_json=False)
        return checked(dataset, root), [outcome.seconds for outcome in outcomes], waves

    assert everything(tmp_path / AWKWARD_NAME) == everything(tmp_path / "plain")


@pytest.mark.parametrize("decoder", ["pyav", "decord"])
def test_both_decoders_take_an_awkward_relative_name(tmp_path, monkeypatch, decoder):
    monkeypatch.chdir(tmp_path)
    path = encode(tmp_path / "a.mp4", driver()[:5]).rename(f"{AWKWARD_NAME}.mp4")
    assert len(list(open_footage(VideoFile(path), VideoSettings(decoder=decoder)).frames)) == 5
