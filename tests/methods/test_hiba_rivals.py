"""SAMC, I3D, CVD, Dual-GAN and DOHA."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from scipy.signal import hilbert
from torch.nn.functional import softplus

from tests.methods.stmap_radar_helpers import (
    assert_runs_in_bfloat16,
    full_size_count,
    inputs_of,
    model_of,
    prepared,
)
from tests.signals.accuracy import MIN_CONFIDENCE
from vitalflow.errors import UserError
from vitalflow.methods.classical import samc
from vitalflow.methods.contract import ClipShape, RateHead
from vitalflow.methods.inputs.mstmap import MultiscaleInput
from vitalflow.methods.stmap.doha import wave_from_moments
from vitalflow.methods.stmap.dual_gan import RegionFusion
from vitalflow.training.loop import make_objective
from vitalflow.training.objectives.cvd import CrossVerifiedLoss
from vitalflow.training.objectives.doha import HarmonyLoss, harmonised
from vitalflow.training.objectives.rate import spectral_errors

NETWORKS = ["i3d", "cvd", "dual-gan", "doha"]
RATES_BPM = torch.tensor([66.0, 72, 84, 90])


def waves_at(bpm, frames):
    return torch.sin(2 * torch.pi * bpm[:, None] / 1800 * torch.arange(frames))


def pulsing_map(bpm, frames=600):
    pulse = waves_at(torch.tensor([bpm]), frames).numpy().reshape(-1, 1, 1)
    noise = np.random.default_rng(0).normal(0, 0.1, (frames, 25, 3))
    return np.float32([180, 130, 110] * (1 - 0.003 * pulse * [0.4, 1, 0.7]) + noise)


def ready(method):
    """A reduced model, its objective, and four clips of two sources. The last has no wave."""
    model = model_of(method)
    frames, side = model.clips.shape.frames, model.clips.shape.size
    batch = {"hr_bpm": RATES_BPM, "source": torch.tensor([0, 1, 0, 1])}
    if method == "i3d":
        batch["frames"] = 128 + torch.randn(4, frames + 1, side, side, 3)
        batch["statistics"] = torch.tensor([[128, 1, 0.005]] * 4)
        batch["face_seen"] = torch.ones(4, frames + 1, dtype=torch.bool)
    else:
        batch["stmap"] = torch.tensor(np.array([pulsing_map(bpm, frames) for bpm in RATES_BPM]))
        batch["pulse_wave"] = waves_at(RATES_BPM, frames)
        batch["pulse_wave"][3] = torch.nan
    for head in model.modules():
        if isinstance(head, RateHead):
            head.start_at(78)
    model.place(model.hardware)
    objective = make_objective(model, batch, RATES_BPM.numpy())
    return model.train(), objective, batch


@pytest.mark.parametrize(("method", "count"), [("cvd", 12_335_746), ("i3d", 12_288_289)])
def test_parameter_counts(method, count):
    assert full_size_count(method) == count


@pytest.mark.parametrize("method", NETWORKS)
def test_a_network_fits_one_batch(method):
    model, objective, batch = ready(method)
    optimiser = torch.optim.Adam(model.parameters(), 1e-2, fused=True)
    for _ in range(60):
        optimiser.zero_grad()
        objective.backward(model, batch, 1.0)
        optimiser.step()
    outputs = model(batch)
    assert (outputs["hr_bpm"] - RATES_BPM).abs().mean() < 2
    if method in ("dual-gan", "doha"):
        pairs = zip(outputs["pulse_wave"].detach(), batch["pulse_wave"][:3], strict=False)
        assert min(np.corrcoef(pair)[0, 1] for pair in pairs) > 0.7


@pytest.mark.parametrize("method", NETWORKS)
def test_a_network_runs_in_bfloat16(method):
    model, _, batch = ready(method)
    assert_runs_in_bfloat16(model, batch)


@pytest.mark.parametrize("method", NETWORKS[1:])
def test_a_batch_without_wave_labels_trains(method):
    model, objective, batch = ready(method)
    batch["pulse_wave"][:] = torch.nan
    assert objective.backward(model, batch, 0.1).isfinite()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def samc_rates(folder, stmap, facts=None, **flags):
    recording = prepared(folder / "recording", 30, {"stmap": stmap} | flags, **facts or {})
    return samc.estimate(recording, 10.0, 100)


@pytest.mark.parametrize("bpm", [48.0, 73.0, 140.0])
def test_samc_reads_through_bursts_in_some_regions(tmp_path, bpm):
    stmap = pulsing_map(bpm)
    burst = 8 * waves_at(torch.tensor([100.0]), 60).numpy().T
    stmap[100:160, :12, 0] += burst
    stmap[400:460, 10:, 1] += burst
    rates = samc_rates(tmp_path, stmap)["hr_bpm"]
    assert list(rates.end_s) == [10, 20]
    assert rates.bpm == pytest.approx([bpm, bpm], abs=1.5)


def test_samc_answers_on_noise_but_is_unsure(tmp_path):
    rates = samc_rates(tmp_path, pulsing_map(0.0, 1500))["hr_bpm"]
    assert np.isfinite(rates.bpm).all() and np.median(rates.confidence) < MIN_CONFIDENCE["hr"]


def test_samc_solves_as_dense_algebra_does():
    rng = np.random.default_rng(0)
    values, prior = rng.normal(0, 0.3, (4, 30)), rng.random((4, 30)) < 0.6
    steps = np.diff(np.eye(30), axis=0)
    kept, fitted, dual = prior, prior * values, np.zeros((4, 30))
    for _ in range(20):
        left, strengths, right = np.linalg.svd(fitted + dual, full_matrices=False)
        low_rank = left * np.maximum(strengths - 0.0357, 0) @ right
        for row in range(4):
            system = np.diag(2.0 * kept[row] + 1) + 0.02 * steps.T @ steps
            target = 2 * kept[row] * values[row] + low_rank[row] - dual[row]
            fitted[row] = np.linalg.solve(system, target)
        kept = (fitted - values) ** 2 < 0.0005 + 0.0011 * (2 * prior - 1)
        dual += fitted - low_rank
    np.testing.assert_allclose(samc.complete(values, prior, 20), low_rank, atol=1e-9)


def test_samc_does_not_answer_without_the_face(tmp_path):
    rates = samc_rates(tmp_path, pulsing_map(73.0), valid=np.arange(600) < 400)["hr_bpm"]
    assert rates.bpm == pytest.approx([73, np.nan], abs=1, nan_ok=True)


@pytest.mark.parametrize("stmap", [np.full((300, 25, 3), 99.0), pulsing_map(73.0)[..., [1, 1, 1]]])
def test_samc_does_not_answer_on_a_still_or_grey_picture(tmp_path, stmap):
    assert np.isnan(samc_rates(tmp_path, stmap)["hr_bpm"].bpm).all()


def test_a_ready_made_map_suits_neither_samc_nor_cvd(tmp_path):
    facts = {"ready_made_stmap": True}
    assert samc_rates(tmp_path, pulsing_map(73.0), facts) == {}
    with pytest.raises(UserError, match="ready-made"):
        MultiscaleInput("rgb").read(
            prepared(tmp_path / "map", 30, {"stmap": pulsing_map(73.0)}, **facts), 0
        )


def test_cvds_input_is_smoothed_and_scaled_rgb_and_yuv(tmp_path):
    stmap = pulsing_map(73.0, 64)[:, :8]
    recording = prepared(tmp_path / "map", 30, {"stmap": stmap})
    (maps,) = inputs_of(MultiscaleInput("rgb", 64, 8, 64), recording)
    red, green, blue = stmap.astype(float).T
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    traces = np.array([red, green, blue, luma, blue - luma, red - luma])
    smooth = np.stack([traces[..., max(t - 1, 0) : t + 2].mean(-1) for t in range(64)], -1)
    expected = (smooth - smooth.min(-1, keepdims=True)) / np.ptp(smooth, axis=-1, keepdims=True)
    np.testing.assert_allclose(maps[0], expected, atol=1e-3)


def test_the_spectral_terms_match_a_loop():
    labels = torch.tensor([41.2, 80.6, 170, torch.nan])
    waves = waves_at(labels.nan_to_num(60), 300).double() + torch.randn(4, 300)
    expected = []
    for wave, true in zip(waves.numpy(), (1, 41), strict=False):
        windowed = (wave - wave.mean()) * np.hanning(300)
        turns = np.outer(np.arange(40, 150), np.arange(300)) / 1800
        power = abs(np.exp(2j * np.pi * turns) @ windowed) ** 2
        shares = power / power.sum()
        near = shares[max(true - 3, 0) : true + 3].sum()
        expected.append([np.log(np.exp(shares).sum()) - shares[true], 1 - near])
    assert spectral_errors(waves, labels, 30) == pytest.approx(np.mean(expected, 0), abs=1e-5)


def test_cvds_swaps_match_a_loop():
    model, _, batch = ready("cvd")
    network, (maps,) = model.eval().network, model.clips(batch)
    donors = torch.tensor([[0, 2, 2, 1], [3, 0, 2, 3]])
    with torch.no_grad():
        pulse, noise = network.pulse_encoder(maps), network.noise_encoder(maps)
        expected = 5 * (network.decoder(pulse + noise) - maps).abs().mean()
        for first, second in [*donors.T, *donors.flip(0).T]:
            made = network.decoder((pulse[first] + noise[second])[None])
            drift = (network.pulse_encoder(made) - pulse[first]).abs().mean()
            drift += (network.noise_encoder(made) - noise[second]).abs().mean()
            beats = (network(made)["hr_bpm"][0] - RATES_BPM[first]).abs() / 6
            expected += (3 * drift + beats) / 8
        objective = CrossVerifiedLoss(30, wave_weight=1, rebuilding_weight=5, code_weight=3)
        found = objective.disentangling(network(maps, donors), batch, maps, donors)
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


@pytest.mark.parametrize("method", ["cvd", "dual-gan"])
def test_made_up_maps_leave_the_running_statistics_alone(method):
    model, objective, batch = ready(method)
    plain = deepcopy(model)
    plain(batch)
    objective.backward(model, batch, 1.0)
    assert model.network.training
    for name, expected in plain.named_buffers():
        if "running" in name and "noise_encoder" not in name:
            torch.testing.assert_close(model.get_buffer(name), expected)


def test_dual_gan_gives_the_estimator_only_its_own_terms_and_moves_the_other_parts():
    model, objective, batch = ready("dual-gan")
    # The pulse generator learns through the running statistics, which must first settle.
    for _ in range(30):
        model(batch)
    outputs, (maps,) = model(batch), model.clips(batch)
    waves = outputs["pulse_wave"]
    expected = 0.2 * (outputs["hr_bpm"] - RATES_BPM).abs().mean()
    expected = expected + 0.1 * spectral_errors(waves, RATES_BPM, 30)[0]
    for clip in range(3):
        r = torch.corrcoef(torch.stack([waves[clip], batch["pulse_wave"][clip]]))[0, 1]
        fooling = softplus(-objective.discriminator(waves[[clip]], maps[[clip]]))[0]
        expected = expected + (1 - r + 0.1 * fooling) / 3
    gradients = torch.autograd.grad(expected, list(model.parameters()))
    before = deepcopy(objective.state_dict())
    assert objective.backward(model, batch, 1.0).item() == pytest.approx(expected.item(), rel=1e-4)
    for weight, gradient in zip(model.parameters(), gradients, strict=True):
        torch.testing.assert_close(weight.grad, gradient, atol=1e-3, rtol=1e-2)
    moved = {k.split(".")[0] for k, v in objective.state_dict().items() if not v.equal(before[k])}
    assert moved == {"pulse_generator", "noise_generator", "discriminator"}
    assert objective.parameter_groups() == []


def test_dual_gan_filters_each_row_apart():
    fusion, maps = RegionFusion(ClipShape(32, 3, 5)), torch.zeros(2, 3, 5, 32)
    torch.nn.init.normal_(fusion.align.weight)
    torch.nn.init.zeros_(fusion.align.bias)
    maps[:, 1, 2] = 1
    assert fusion(maps).any(3).any(1).tolist() == [[False, False, True, False, False]] * 2


@pytest.mark.parametrize("frames", [40, 41])
def test_dohas_loss_matches_a_loop(frames):
    moments = torch.nn.functional.normalize(torch.randn(2, frames, 6), dim=2)
    waves = torch.randn(2, frames) + 3
    waves[1] = torch.nan
    phases = np.angle(hilbert(waves[0] - waves[0].mean())), np.arange(frames) * 2 * np.pi * 0.04
    expected, n = [], frames - 10
    for own, phase in zip(moments.numpy(), phases, strict=True):
        similarity = own[5:-5] @ own[5:-5].T
        target = np.cos(phase[5:-5, None] - phase[5:-5])
        spreads = [(n - lag) / 5 * similarity.diagonal(lag).std(ddof=1) for lag in range(1, n - 1)]
        expected.append(((similarity - target) ** 2).mean() + 0.1 * np.mean(spreads) + 0.1 * 2)
    outputs = {"moments": moments, "hr_bpm": RATES_BPM[:2] + 2}
    found = HarmonyLoss(30)(outputs, {"pulse_wave": waves, "hr_bpm": RATES_BPM[:2]}, 1.0)
    assert found.item() == pytest.approx(np.mean(expected), rel=1e-4)


def test_doha_drops_the_most_irregular_of_150():
    values, objective = (
        torch.rand(2000, generator=torch.Generator().manual_seed(0)),
        HarmonyLoss(30),
    )
    kept = torch.cat([objective.admit(part) for part in values.split([7, 400, 93, 1500])])
    dropped = [i for i in range(149, 2000) if values[i] == values[i - 149 : i + 1].max()]
    assert dropped and (~kept).nonzero().flatten().tolist() == dropped


def test_only_opposing_gradients_are_projected():
    assert harmonised(torch.tensor([[1.0, 0], [1, 1]])).tolist() == [1, 0.5]
    assert harmonised(torch.tensor([[1.0, 0], [-1, 1]])).tolist() == [0.25, 0.75]
    assert harmonised(torch.tensor([[1.0, 2], [0, 0]])).tolist() == [0.5, 1]


def test_doha_harmonises_one_gradient_for_each_source():
    model, objective, batch = ready("doha")
    gradients = []
    for source in (0, 1):
        own = {name: values[source::2] for name, values in batch.items()}
        parts = torch.autograd.grad(objective(model.eval()(own), own, 1), list(model.parameters()))
        gradients.append(torch.cat([part.flatten() for part in parts]))
    objective.backward(model, batch, 1.0)
    found = torch.cat([weight.grad.flatten() for weight in model.parameters()])
    torch.testing.assert_close(found, harmonised(torch.stack(gradients)))


@pytest.mark.parametrize("turn", [0.0, 1.0, 3.0])
def test_dohas_wave_takes_its_delay_from_the_trace(turn):
    phase = 2 * torch.pi * 73 / 1800 * torch.arange(256.0)[None]
    moments = torch.stack([(phase + turn).cos(), (phase + turn).sin()], 2)
    noise = torch.randn(1, 256, generator=torch.Generator().manual_seed(0))
    wave = wave_from_moments(moments, 5 + phase.sin() + noise)
    assert np.corrcoef(wave, phase.sin())[0, 1] > 0.97
