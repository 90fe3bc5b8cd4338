"""An interrupted training ends with the very weights and curve of an uninterrupted one."""

import os
import signal
from multiprocessing import active_children

import numpy as np
import pytest
import torch

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.names import SIGNAL_OF_WAVE
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.training import loop
from vitalflow.training.batches import Example
from vitalflow.training.model import Model
from vitalflow.training.resuming import Resumption

RECIPES = load_recipes(True, {"all": {"training": {"steps": 6, "batch_size": 2}}})
# Between them: dropout, one cycle, memory banks, random views and optimisers of their own.
QUICK = ["ts-can", "hiba", "dual-gan", "contrast-phys", "vitanet"]
TRAINED = [name for name, variants in RECIPES.items() if variants["default"].training]


class SteadyLabels:
    def __init__(self, names, frames, bpm):
        wave = np.sin(np.arange(frames, dtype=np.float32) * bpm / 286)
        self._labels = {n: wave if n in SIGNAL_OF_WAVE else np.float32(bpm) for n in names}

    def one(self, name, start):
        return np.asarray(self._labels[name])

    def at(self, start):
        return {name: self.one(name, start) for name in self._labels}


class Interrupted(Resumption):
    """As a scheduler does it: every process of the job is asked to end."""

    def after_step(self, parts, progress, device):
        if progress.step == 3:
            for pid in (os.getpid(), *(reader.pid for reader in active_children())):
                os.kill(pid, signal.SIGTERM)
        super().after_step(parts, progress, device)


class Crashed(Resumption):
    def after_step(self, parts, progress, device):
        if progress.step == 5:
            raise MemoryError
        super().after_step(parts, progress, device)


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    modalities = {RECIPES[name]["default"].modalities[0] for name in TRAINED}
    return {name: noise_recording(tmp_path_factory.mktemp("noise"), name) for name in modalities}


@pytest.fixture
def train(recordings, monkeypatch):
    # So that the best weights so far are part of the state.
    monkeypatch.setattr(loop, "_FEWEST_STEPS_BETWEEN_CHECKS", 2)

    def train(method, resumption=None, report=lambda _: None):
        recipe = RECIPES[method]["default"]
        torch.manual_seed(0)
        model = Model(recipe, recipe.modalities[0])
        labels = recipe.training.labels, model.clips.shape.frames
        recording = recordings[recipe.modalities[0]]
        examples = [Example(recording, SteadyLabels(*labels, bpm)) for bpm in (60, 75, 90)]
        curve, objective = loop.train(model, examples[:2], examples[2:], 0, report, resumption)
        return str(curve), model.state_dict() | objective.state_dict(prefix="objective.")

    return train


def assert_same(result, expected):
    assert result[0] == expected[0]
    torch.testing.assert_close(result[1], expected[1], rtol=0, atol=0)


@pytest.mark.parametrize(
    "method", [m if m in QUICK else pytest.param(m, marks=pytest.mark.slow) for m in TRAINED]
)
def test_a_request_to_end_saves_the_step_in_hand(train, method, tmp_path):
    with pytest.raises(UserError, match="interrupted after step 3"):
        train(method, Interrupted(tmp_path / "state", "a", every_s=1e9))
    said = []
    resumed = train(method, Resumption(tmp_path / "state", "a", 1e9), said.append)
    assert any("resuming after step 3 of 6" in line for line in said)
    assert_same(resumed, train(method))
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_crash_goes_on_from_the_last_periodic_save_unless_the_job_has_changed(train, tmp_path):
    with pytest.raises(MemoryError):
        train("vitanet", Crashed(tmp_path / "state", "a", every_s=0))
    expected = train("vitanet")
    for fingerprint, start in (("a", "resuming after step 4"), ("b", "starting")):
        said = []
        again = Resumption(tmp_path / "state", fingerprint, 1e9)
        assert_same(train("vitanet", again, said.append), expected)
        assert any(line.startswith(start) for line in said)


@pytest.mark.filterwarnings("ignore:This DataLoader will create")
def test_readers_in_other_processes_outlast_the_request_and_then_end(train, tmp_path, monkeypatch):
    expected = train("vitanet")
    monkeypatch.setattr(loop, "_readers", lambda device: 2)
    with pytest.raises(UserError, match="interrupted after step 3"):
        train("vitanet", Interrupted(tmp_path / "state", "a", every_s=1e9))
    assert not active_children()
    assert_same(train("vitanet", Resumption(tmp_path / "state", "a", 1e9)), expected)
