import numpy as np
import pytest
import torch
from scipy import signal

from tests.methods.stmap_radar_helpers import (
    assert_runs_in_bfloat16,
    full_size_count,
    losses_on_one_batch,
    model_of,
)
from vitalflow.errors import UserError
from vitalflow.methods.contract import ClipShape
from vitalflow.methods.radar.parts import strongest_angle
from vitalflow.methods.radar.vitanet import VitaNet, band_pass_taps

COUNTS = {"vitanet": 737_563, "iq-mved": 31_842_475, "mmformer": 37_512_547}


def cubes_for(model):
    return {"cube": torch.randn(4, model.clips.shape.frames, 8, model.clips.shape.size, 8, 2)}


@pytest.mark.parametrize("method", COUNTS)
def test_trainable_counts_are_the_references(method):
    assert full_size_count(method) == COUNTS[method]


@pytest.mark.parametrize("method", COUNTS)
def test_fits_one_batch(method):
    model = model_of(method, input={"frames": 112})
    losses = losses_on_one_batch(model, cubes_for(model), steps=80)
    assert min(losses) < 0.25 * losses[0]


@pytest.mark.parametrize("method", COUNTS)
def test_every_parameter_learns_in_bfloat16(method):
    model = model_of(method)
    assert_runs_in_bfloat16(model, cubes_for(model))
    assert all(p.grad is not None and p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("method", COUNTS)
def test_a_silent_cube_gives_finite_outputs(method):
    model = model_of(method).eval()
    outputs = model({"cube": 0 * cubes_for(model)["cube"]})
    assert all(output.isfinite().all() for output in outputs.values())


def test_each_clip_keeps_its_own_strongest_angle():
    cubes = torch.randn(2, 10, 8, 16, 8, 2)
    cubes[0, :, :, 3] *= 3
    cubes[1, :, :, 12] *= 3
    picked = strongest_angle(cubes)
    for clip, angle in enumerate([3, 12]):
        assert torch.equal(picked[clip], torch.einsum("tdrp->prtd", cubes[clip, :, :, angle]))


def test_vitanets_five_taps_are_the_references():
    expected = [[0.0352, 0.2416, 0.4497, 0.2416, 0.0352], [0.0256, 0.2501, 0.5148, 0.2501, 0.0256]]
    np.testing.assert_allclose(band_pass_taps(5), expected, atol=1e-4)


@pytest.mark.parametrize("taps", [5, 65])
def test_vitanet_filters_each_cells_phase_in_float32(taps):
    cubes = torch.randn(1, 120, 8, 2, 8, 2)
    network = VitaNet(ClipShape(120, 2, 2), width=4, taps=taps)
    with torch.autocast("cpu", torch.bfloat16):
        filtered = network.filtered_phases(cubes)
    phase = np.angle(torch.view_as_complex(cubes)[0, :, 5, 1, 2].numpy())
    for band, edges_hz in enumerate([(0.1, 0.5), (0.8, 2.0)]):
        expected = np.convolve(phase, signal.firwin(taps, edges_hz, pass_zero=False, fs=20), "same")
        np.testing.assert_allclose(filtered[0, band, :, 1, 2, 5], expected, atol=1e-5)


def test_vitanets_phase_steps_ignore_wraps_and_sign_flips():
    steps = torch.linspace(0, 1.5, 120)
    echo = torch.polar(torch.randn(120), steps.cumsum(0))
    cubes = torch.view_as_real(echo)[None, :, None, None, None]
    network = VitaNet(ClipShape(120, 2, 1), width=4, taps=1, phase_steps=True)
    np.testing.assert_allclose(network.filtered_phases(cubes)[0, 0].flatten(), steps, atol=1e-4)


def test_iq_mved_draws_its_latent_with_both_parts_variance_and_only_in_training():
    model, latents = model_of("iq-mved"), []
    model.network.decoder.register_forward_pre_hook(lambda _, inputs: latents.append(inputs[0]))
    outputs = model(cubes_for(model))
    real, imaginary = outputs["latent_log_variance"].exp().unbind(1)
    noise = (latents[0] - outputs["latent_mean"].sum(1)) / (real + imaginary).sqrt()
    assert noise.std().item() == pytest.approx(1, abs=0.03)
    outputs = model.eval()(cubes_for(model))
    torch.testing.assert_close(latents[1], outputs["latent_mean"].sum(1))


@pytest.mark.parametrize(
    ("method", "changes", "named"),
    [
        ("vitanet", {"input": {"frames": 105}}, "input.frames"),
        ("vitanet", {"model": {"taps": 64}}, "model.taps"),
        ("mmformer", {"input": {"frames": 100}}, "input.frames"),
        ("mmformer", {"model": {"heads": 7}}, "model.width"),
        ("iq-mved", {"input": {"angles": 17}}, "input.angles"),
    ],
)
def test_sizes_that_cannot_work_are_named(method, changes, named):
    with pytest.raises(UserError, match=named):
        model_of(method, **changes)
