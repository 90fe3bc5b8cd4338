import numpy as np
import pytest
import torch

from tests.methods.chorus_scenes import chest_cube, radar
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.chorus.fixed import estimate
from vitalflow.methods.chorus.network import ChorusNet
from vitalflow.methods.chorus.rates import GRID_BPM, RATES
from vitalflow.methods.contract import ClipShape
from vitalflow.signals.readout import average_rates
from vitalflow.training.inference import predict
from vitalflow.training.model import Model
from vitalflow.training.objectives.evidence import EvidenceLoss


def test_untrained_it_gives_the_fixed_methods_rates_in_each_scored_window(tmp_path):
    # The last 5 s belong to no window, and must not reach the one before.
    parts = [(60, 12, 10), (90, 12, 10), (120, 12, 10), (170, 30, 5)]
    cube = np.concatenate([chest_cube(hr, rr, duration_s=seconds) for hr, rr, seconds in parts])
    recording = radar(tmp_path, cube)
    model = Model(load_recipes()["chorus-net"]["default"], "mmwave")
    learnt, fixed = predict(model, recording), estimate(recording)
    assert fixed["hr_bpm"].bpm == pytest.approx([60, 90, 120], abs=1)
    for name, expected in fixed.items():
        found = average_rates(learnt[name], expected.start_s, expected.end_s)
        assert found.bpm == pytest.approx(expected.bpm, abs=0.01)


def test_it_learns_which_view_to_trust_and_treats_all_rates_alike():
    torch.manual_seed(0)
    network, objective = ChorusNet(ClipShape(300, 2, 2)), EvidenceLoss(30.0)

    def examples(places):
        """The first view peaks at the true rate, and the second, more boldly, at random."""
        peaks = torch.stack([places, torch.randint(RATES, places.shape)], dim=1)
        views = torch.exp(-(((torch.arange(RATES) - peaks[..., None]) / 4) ** 2))
        views = views * torch.tensor([[12.0], [16.0]])
        labels = {
            f"{task}_bpm": torch.tensor(bpm).float()[places] for task, bpm in GRID_BPM.items()
        }
        return torch.cat([views, views.mean(1, keepdim=True)], dim=1), labels

    def hits(evidence, labels):
        return ((network(evidence, evidence)["hr_bpm"] - labels["hr_bpm"]).abs() < 3).float().mean()

    fast_hearts = examples(torch.randint(250, 310, (100,)))
    assert hits(*fast_hearts) < 0.2
    optimiser = torch.optim.Adam(network.parameters(), 0.03)
    for _ in range(60):
        evidence, labels = examples(torch.randint(40, 100, (16,)))
        labels["rr_bpm"][::2] = torch.nan
        optimiser.zero_grad()
        objective(network(evidence, evidence), labels, 0.5).backward()
        optimiser.step()
    assert hits(*fast_hearts) > 0.9
    shifted = evidence.roll(100, -1)
    torch.testing.assert_close(
        network(shifted, shifted)["hr_evidence"],
        network(evidence, evidence)["hr_evidence"].roll(100, -1),
    )
