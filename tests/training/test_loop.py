from dataclasses import replace

import numpy as np
import pytest
import torch

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.methods.loading import call
from vitalflow.prepared import Prepared, write_about
from vitalflow.signals.beats import analyse
from vitalflow.signals.readout import read_rates
from vitalflow.signals.series import Wave
from vitalflow.training.batches import Example, TrainingBatches, usable_clips, validation_batches
from vitalflow.training.hardware import Hardware
from vitalflow.training.inference import predict, stitch
from vitalflow.training.labels import Labels
from vitalflow.training.loop import train
from vitalflow.training.model import Model
from vitalflow.training.settings import ComputeSettings
from vitalflow.training.validation import validate

TIMES_S = np.arange(360) / 30
SOURCES = {"hr": "pulse", "rr": "breath"}


def pulse(bpm):
    return np.sin(2 * np.pi * bpm / 60 * TIMES_S)


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    """Plain squares that pulse at a known rate."""
    rng, made = np.random.default_rng(0), {}
    for bpm in (55, 70, 85, 100, 120):
        folder = tmp_path_factory.mktemp("face")
        level = 128 - 1.5 * pulse(bpm)[:, None, None, None]
        np.save(
            folder / "crops.npy", (level + rng.integers(-3, 4, (360, 128, 128, 1))).astype(np.uint8)
        )
        np.save(folder / "valid.npy", np.ones(360, bool))
        np.save(folder / "gap.npy", np.zeros(360, bool))
        write_about(folder, 30.0, 360)
        made[bpm] = Prepared(folder)
    return made


def small_physnet(seed=0, **training):
    changes = {
        "model": {"width": 8},
        "input": {"size_px": 16, "frames": 64},
        "training": {"steps": 30} | training,
    }
    torch.manual_seed(seed)
    return Model(load_recipes(True, {"physnet": changes})["physnet"]["default"], "nir")


def examples(model, faces, rates_bpm, references=None):
    def labels(bpm):
        own = (
            {"pulse": analyse("pulse", Wave(pulse(bpm), 30.0))}
            if references is None
            else references
        )
        return Labels(faces[bpm], own, SOURCES, model.recipe.training, 64)

    return [Example(faces[bpm], labels(bpm)) for bpm in rates_bpm]


def fit(model, faces, seed=0):
    return train(model, examples(model, faces, [55, 70, 120]), examples(model, faces, [100]), seed)[
        0
    ]


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
@pytest.mark.parametrize("precision", ["float32", "auto"])
def test_a_network_learns_a_rate_that_it_never_saw(faces, device, precision):
    model = small_physnet(steps=50)
    try:
        model.hardware = Hardware.choose(ComputeSettings(device=device, precision=precision))
    except UserError as absence:
        pytest.skip(str(absence))
    curve = fit(model, faces)
    assert curve[-1]["loss"] < curve[0]["loss"]
    wave = predict(model, faces[85])["pulse_wave"]
    assert read_rates(wave, "pulse_wave", [0.0], [10.0]).bpm[0] == pytest.approx(85, abs=1)
    assert np.corrcoef(np.diff(wave.samples), np.diff(pulse(85)))[0, 1] > 0.8


def test_mixed_precision_trains_and_gives_float32(faces):
    model = small_physnet(steps=2, batch_size=2)
    model.hardware = Hardware.choose(ComputeSettings(device="cpu", precision="bfloat16"))
    assert np.isfinite(fit(model, faces)[-1]["validation_loss"])
    assert {parameter.dtype for parameter in model.parameters()} == {torch.float32}


def test_one_seed_gives_identical_weights_and_another_does_not(faces):
    weights = []
    for seed in (1, 1, 2):
        model = small_physnet(seed, steps=4)
        fit(model, faces, seed)
        weights.append(
            torch.nn.utils.parameters_to_vector(p.contiguous() for p in model.parameters())
        )
    assert torch.equal(weights[0], weights[1])
    assert not torch.equal(weights[0], weights[2])


def test_the_best_check_on_validation_subjects_is_kept(faces):
    model = small_physnet(steps=75, select="validation_loss", batch_size=2)
    # Upside-down labels, so that validation gets worse as training goes on.
    inverted = {"pulse": analyse("pulse", Wave(-pulse(100), 30.0))}
    held_out = examples(model, faces, [100], inverted)
    losses = [
        point["validation_loss"]
        for point in train(model, examples(model, faces, [55, 120]), held_out, 0)[0]
    ]
    batches = validation_batches(
        model.clips, held_out, usable_clips(held_out, 64, 64, ["pulse_wave"]), 2
    )
    kept = validate(model, call(model.recipe.objective, 30.0), batches)["validation_loss"]
    assert kept == pytest.approx(min(losses))
    assert kept < losses[-1]


def test_divergence_stops_with_advice(faces):
    model = small_physnet(steps=5)
    wild = model.recipe.training.model_copy(update={"learning_rate": 1e30})
    model.recipe = model.recipe.model_copy(update={"training": wild})
    with pytest.raises(UserError, match=r"diverged.*learning_rate"):
        fit(model, faces)


def test_no_labels_is_a_clear_error(faces):
    model = small_physnet()
    with pytest.raises(UserError, match=r"no training subject .* sound pulse_wave label"):
        train(model, examples(model, faces, [55], references={}), [], 0)


def test_no_clip_spans_a_gap_a_lost_face_or_a_flat_label(tmp_path):
    np.save(tmp_path / "valid.npy", np.arange(360) // 64 != 1)
    np.save(tmp_path / "gap.npy", np.arange(360) == 130)
    write_about(tmp_path, 30.0, 360)
    wave = np.where(np.arange(360) // 64 == 3, 0, pulse(70))
    recording, training = Prepared(tmp_path), small_physnet().recipe.training
    labels = Labels(recording, {"pulse": analyse("pulse", Wave(wave, 30.0))}, SOURCES, training, 64)
    starts = usable_clips([Example(recording, labels)], 64, 8, ["pulse_wave"])[:, 1]
    assert starts[0] == 0
    assert set(starts[1:]) <= set(range(256, 297))


def test_one_per_recording_never_pairs_a_recording_with_itself(faces):
    model = small_physnet(sampler="one_per_recording", batch_size=2)
    batches = TrainingBatches(
        model.clips, examples(model, faces, [55, 70, 85]), model.recipe.training, 0
    )
    for step in range(20):
        first, second = batches.rows_of(step, np.random.default_rng(step))[:, 0]
        assert first != second


def test_overlapping_clips_stitch_back_into_their_wave():
    wave, starts = pulse(70), np.array([0, 50, 100, 200, 260])
    clips = np.stack([wave[start : start + 100] for start in starts])
    np.testing.assert_allclose(stitch(clips, starts, standardise=False), wave, atol=1e-12)


def test_equal_sources_draws_alike_from_a_large_and_a_small_dataset(faces):
    model = small_physnet(sampler="equal_sources", batch_size=5)
    own = examples(model, faces, [55, 70, 85, 100])
    batches = TrainingBatches(
        model.clips, [*own[:3], replace(own[3], source=1)], model.recipe.training, 0
    )
    assert sorted(batches[step]["source"].sum().item() for step in (0, 1)) == [2, 3]
