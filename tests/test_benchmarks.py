"""That the benchmarks compare like with like. Nothing here is timed."""

import math

import pytest
import torch

from benchmarks.measuring import Row
from benchmarks.network_steps import Trial, baseline, networks, our_network
from vitalflow.training.model import Model


@pytest.mark.parametrize(
    ("value", "bar", "met"),
    [
        (2, "≥ 2", True),
        (2, "< 2", False),
        (2.1, "≤ 2", False),
        (math.nan, "≥ 1", False),
        (1, "", None),
    ],
)
def test_a_row_knows_whether_it_meets_its_bar(value, bar, met):
    assert Row("work", "measure", value, bar).met is met


def test_each_network_is_timed_once():
    assert {"baseline", "physnet", "vitanet"} <= networks().keys()
    assert not {"hiba", "nest", "pos"} & networks().keys()


def test_ours_and_the_baseline_see_the_same_clips(tmp_path, monkeypatch):
    seen, run = [], Model.run

    def watched(model, *inputs):
        seen.append((model.training, inputs[0]))
        return run(model, *inputs)

    monkeypatch.setattr(Model, "run", watched)
    # Its training batches hold a second view of each clip.
    trial, calls = Trial("baseline", tmp_path, reduced=True, batch_size=3), []
    for way in (our_network, baseline):
        steps = way(trial)
        seen.clear()
        steps.train(steps.batches[0])
        steps.infer()
        assert [(training, len(clips)) for training, clips in seen] == [(True, 6), (False, 6)]
        calls.append(seen[0][1])
    torch.testing.assert_close(*calls)
