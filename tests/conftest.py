import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from tests.workflow.small_experiment import write_download
from vitalflow.simulation.physiology import Physiology
from vitalflow.simulation.presets import PRESETS
from vitalflow.simulation.scene import Scene

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_recordings():
    """Other people's recordings, which their licences keep out of this repository."""
    folder = os.environ.get("VITALFLOW_REAL_RECORDINGS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("VITALFLOW_REAL_RECORDINGS does not name the folder of real recordings")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def make_scene():
    def make(hr_bpm=72.0, rr_bpm=15.0, duration_s=12.0, preset="easy", seed=0, **conditions):
        physiology = Physiology.draw(np.random.default_rng(seed), duration_s, hr_bpm, rr_bpm)
        return Scene(physiology, PRESETS[preset], duration_s, seed, seed, **conditions)

    return make


@pytest.fixture(scope="session")
def radar_download(tmp_path_factory):
    return write_download(tmp_path_factory.mktemp("radar's {1} $HOME 数据"))
