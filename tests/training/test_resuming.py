"""An interrupted training ends with the very weights and curve of an uninterrupted one."""

import signal
from multiprocessing import active_children

import pytest
import torch

from tests.training.noise_training import TRAINED, Interrupted, model_and_examples
from vitalflow.errors import UserError
from vitalflow.training import feeding, loop
from vitalflow.training.resuming import Resumption

# Between them: dropout, one cycle, memory banks, random views and optimisers of their own.
QUICK = ["ts-can", "hiba", "dual-gan", "contrast-phys", "vitanet"]


class Crashed(Resumption):
    def after_step(self, parts, progress, device):
        if progress.step == 5:
            raise MemoryError
        super().after_step(parts, progress, device)


@pytest.fixture
def train(noise, monkeypatch):
    # So that the best weights so far are part of the state.
    monkeypatch.setattr(loop, "_FEWEST_STEPS_BETWEEN_CHECKS", 2)

    def train(method, resumption=None, report=lambda _: None):
        model, examples = model_and_examples(method, noise)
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


@pytest.mark.filterwarnings("ignore:This DataLoader will create", "ignore:This process")
def test_readers_in_other_processes_outlast_the_request_and_then_end(train, tmp_path, monkeypatch):
    expected = train("vitanet")
    monkeypatch.setattr(feeding, "_readers", lambda device: 2)
    with pytest.raises(UserError, match="interrupted after step 3"):
        train("vitanet", Interrupted(tmp_path / "state", "a", every_s=1e9))
    assert not active_children()
    assert_same(train("vitanet", Resumption(tmp_path / "state", "a", 1e9)), expected)
