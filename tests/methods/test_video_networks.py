"""The networks against outputs and sizes measured on their reference implementations."""

import zlib

import numpy as np
import pytest
import torch

from tests.methods.video_recipes import build
from vitalflow.errors import UserError
from vitalflow.methods.video.temporal_shift import temporal_shift

# Trainable parameters, and the keys of a released checkpoint less the unused ones.
SIZES = {
    "deepphys": (2_228_643, 24),
    "ts-can": (2_228_643, 24),
    "mtts-can": (4_326_052, 28),
    "efficientphys": (2_163_081, 21),
    "physnet": (768_577, 79),
    "physformer": (7_380_865, 483),
    "rhythmformer": (3_251_137, 416 - 12),
    "factorizephys": (52_168, 16),
    "bigsmall": (1_477_250, 32 - 4),
    "ibvpnet": (1_426_865, 34),
    "sinc": (1_386_497, 130 // 2),
    "contrast-phys": (858_497, 79),
}


def normal(seed, shape):
    return torch.from_numpy(np.random.RandomState(seed).standard_normal(tuple(shape)))


def as_one_clip(images):
    return images.transpose(0, 1)[None]


def with_seeded_weights(network):
    state = network.double().state_dict()
    for key, tensor in state.items():
        if key.endswith("num_batches_tracked"):
            continue
        drawn = normal(zlib.crc32(key.encode()), tensor.shape)
        if tensor.ndim > 1:
            state[key] = drawn / tensor[0].numel() ** 0.5
        elif key.endswith("running_var"):
            state[key] = 1 + 0.1 * drawn.abs()
        else:
            state[key] = key.endswith("weight") + 0.1 * drawn
    network.load_state_dict(state)
    return network.eval().requires_grad_(False)


def assert_matches(wave, expected):
    assert wave.flatten()[[0, 3, -1]].tolist() == pytest.approx(expected, abs=1e-6)


def parameter_count(network):
    return sum(p.numel() for p in network.parameters() if p.requires_grad)


@pytest.mark.parametrize("method", SIZES)
def test_parameter_and_key_counts(method):
    _, network = build(method)
    assert (parameter_count(network), len(network.state_dict())) == SIZES[method]


@pytest.mark.parametrize(
    ("method", "changes", "expected"),
    [
        ("sinc", {"modality": "nir"}, 1_384_897),
        ("contrast-phys", {"modality": "nir"}, 856_897),
        ("factorizephys", {"variant": "no-fsam"}, 51_840),
        ("deepphys", {"input": {"size_px": 36}}, 532_899),
        ("ts-can", {"input": {"size_px": 128}}, 7_504_291),
        ("efficientphys", {"input": {"size_px": 96}}, 4_030_857),
    ],
)
def test_parameter_counts_of_other_forms(method, changes, expected):
    assert parameter_count(build(method, **changes)[1]) == expected


@pytest.mark.parametrize(
    ("method", "shape", "expected"),
    [
        ("deepphys", (20, 6, 72, 72), (0.0279898, -0.0420173, -0.0073186)),
        ("ts-can", (20, 6, 72, 72), (-0.0193152, -0.0548303, -0.0367845)),
        ("mtts-can", (20, 6, 72, 72), (0.0138180, 0.0233153, 0.0006014)),
        ("efficientphys", (21, 3, 72, 72), (-0.0651716, 0.0105655, 0.0030086)),
        ("physnet", (1, 3, 16, 72, 72), (-0.0028908, -0.0724604, -0.1357185)),
        ("physformer", (1, 3, 8, 128, 128), (-0.9842675, -1.2633827, 0.1857264)),
        ("rhythmformer", (32, 3, 128, 128), (0.6609096, 0.1930016, 0.3796994)),
        ("ibvpnet", (1, 3, 17, 72, 72), (0.1175276, 0.2596312, 0.1175276)),
        ("sinc", (1, 3, 8, 64, 64), (0.0655849, 0.0684377, 0.0602735)),
        ("contrast-phys", (1, 3, 15, 64, 64), (-0.3269944, -0.3799678, 0.1176017)),
    ],
)
def test_reference_outputs(method, shape, expected):
    video = normal(0, shape) if len(shape) == 5 else as_one_clip(normal(0, shape))
    changes = {"input": {"frames": 16}} if method == "ibvpnet" else {}
    waves = with_seeded_weights(build(method, **changes)[1])(video)
    assert_matches(waves["breath_wave" if method == "mtts-can" else "pulse_wave"], expected)


def test_bigsmall_reference_output():
    big, small = as_one_clip(normal(0, (6, 3, 144, 144))), as_one_clip(normal(1, (6, 3, 9, 9)))
    waves = with_seeded_weights(build("bigsmall")[1])(big, small)
    assert_matches(waves["pulse_wave"], (-0.0476117, -0.0744031, -0.1326942))


def test_factorizephys_reference_outputs():
    video = normal(0, (2, 3, 17, 72, 72))
    without = with_seeded_weights(build("factorizephys", variant="no-fsam")[1])
    assert_matches(without(video)["pulse_wave"], (0.5141527, 0.3385073, -1.2929029))

    network = with_seeded_weights(build("factorizephys")[1])
    torch.testing.assert_close(network(video)["pulse_wave"][1:], network(video[1:])["pulse_wave"])
    # The reference always takes its minima over the batch, as ours does in training.
    network.rppg_head.fsam.train()
    assert_matches(network(video)["pulse_wave"], (0.5465358, 0.5121874, -1.3876536))


def small_batch(method, modality):
    torch.manual_seed(0)
    clips, network = build(method, modality, reduced=True)
    shape = clips.shape
    video = torch.randn(2, shape.frames + clips.keeps_next_frame, *[shape.size] * 2, shape.channels)
    inputs = [video, video[:, :, ::16, ::16]] if method == "bigsmall" else [video]
    return network, [x.movedim(-1, 1) for x in inputs], shape.frames


@pytest.mark.parametrize("method", SIZES)
def test_channels_last_changes_no_gradient(method):
    network, inputs, frames = small_batch(method, "nir" if method == "deepphys" else "rgb")
    with_seeded_weights(network).train().requires_grad_()

    def gradients(inputs):
        wave = network(*(x.double() for x in inputs))["pulse_wave"]
        assert wave.shape == (2, frames)
        loss = (wave * normal(1, wave.shape)).sum()
        return torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)

    plain = gradients([x.contiguous() for x in inputs])
    for parameter in network.parameters():
        if layout := {4: torch.channels_last, 5: torch.channels_last_3d}.get(parameter.ndim):
            parameter.data = parameter.data.contiguous(memory_format=layout)
    torch.testing.assert_close(gradients(inputs), plain, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("method", SIZES)
def test_grey_video_trains_under_bfloat16(method):
    network, inputs, _ = small_batch(method, "nir")
    with torch.autocast("cpu", torch.bfloat16):
        wave = network(*inputs)["pulse_wave"]
    assert wave.dtype == torch.float32
    wave.square().sum().backward()
    assert next(network.parameters()).grad.isfinite().all()


@pytest.mark.parametrize("wrap", [False, True])
def test_temporal_shift_has_the_right_gradient(wrap):
    images = normal(0, (6, 4, 2, 1)).requires_grad_()
    assert torch.autograd.gradcheck(lambda x: temporal_shift(x, 3, wrap), images)


@pytest.mark.parametrize(
    ("method", "changes", "message"),
    [
        ("physnet", {"input": {"frames": 130}}, "input.frames must be a multiple of 4"),
        ("physnet", {"input": {"size_px": 8}}, "input.size_px"),
        ("physnet", {"model": {"width": 0}}, "model.width"),
        ("physnet", {"input": {"normalisation": "standardized"}}, "did you mean 'standardised'"),
        ("ts-can", {"input": {"frames": 128}}, "multiple of 10"),
        ("deepphys", {"input": {"normalisation": "diff"}}, "diff.standardised"),
        ("efficientphys", {"input": {"normalisation": "diff"}}, "takes differences itself"),
        ("physformer", {"model": {"heads": 5}}, "model.width must be a multiple of 5"),
        ("rhythmformer", {"input": {"size_px": 72}}, "input.size_px"),
        ("factorizephys", {"input": {"size_px": 64}}, "input.size_px"),
        ("sinc", {"model": {"dropout": 2}}, "model.dropout"),
    ],
)
def test_settings_that_cannot_work_are_refused(method, changes, message):
    with pytest.raises(UserError, match=message):
        build(method, **changes)
