"""Clock tolerance, added HiBa losses, curricula and the audit's shortcuts."""

from dataclasses import replace

import neurokit2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vitalflow.errors import UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.training_sets import TrainingSet
from vitalflow.methods.loading import call
from vitalflow.prepared import Prepared, write_about
from vitalflow.signals.beats import analyse
from vitalflow.signals.default_detector import detected_bpm
from vitalflow.signals.series import Wave
from vitalflow.simulation.noise_recording import noise_recording
from vitalflow.training.batches import Example, TrainingBatches
from vitalflow.training.inference import predict
from vitalflow.training.labels import Labels
from vitalflow.training.loop import make_objective
from vitalflow.training.model import Model, stack
from vitalflow.training.objectives.alignment import align_labels, best_shifted
from vitalflow.training.objectives.waves import MeanSquaredError
from vitalflow.training.window_split import held_out_starts

RECIPES = load_recipes(reduced=True)
SOURCES = {"hr": "pulse", "rr": "breath"}


def adapted(method, variant="default", **options):
    return TrainingSet(datasets="physdrive", **options).adapt(RECIPES[method][variant])


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    np.save(folder / "valid.npy", np.ones(600, bool))
    np.save(folder / "gap.npy", np.zeros(600, bool))
    write_about(folder, 30.0, 600)
    return Prepared(folder)


@pytest.fixture(scope="module")
def face(tmp_path_factory):
    return noise_recording(tmp_path_factory.mktemp("noise"), "rgb")


@given(st.integers(0, 20), st.integers(0, 100))
def test_the_true_shift_is_found_among_those_without_a_hole(shift, seed):
    label = torch.from_numpy(np.random.default_rng(seed).normal(size=(1, 84)))
    truth = label[:, shift : shift + 64].clone()
    noisy = 3 * truth + 5 + torch.from_numpy(np.random.default_rng(seed + 1).normal(size=64))
    label[:, :shift] = torch.nan
    assert torch.equal(best_shifted(noisy, label), truth)
    label[:, 40] = torch.nan
    assert best_shifted(noisy, label).isnan().all()


@pytest.mark.parametrize("form", ["standardised", "diff", "minmax"])
@pytest.mark.parametrize(("error_s", "forgiven"), [(-0.9, True), (0.4, True), (1.3, False)])
def test_a_perfect_output_costs_nothing_if_the_clock_errs_within_the_tolerance(
    blank, form, error_s, forgiven
):
    def labels(late_s, tolerance_s):
        # A rising rate, so that no other shift fits.
        times_s = np.arange(600) / 30 + late_s
        wave = Wave(np.sin(2 * np.pi * (times_s + 0.05 * times_s**2)), 30.0)
        changes = {"label_form": form, "clock_tolerance_s": tolerance_s}
        training = RECIPES["physnet"]["default"].training.model_copy(update=changes)
        own = Labels(blank, {"pulse": analyse("pulse", wave)}, SOURCES, training, 128)
        return stack([own.at(start) for start in (90, 200)])

    perfect, objective = labels(0, 0), MeanSquaredError(30.0)
    plain = objective(perfect, labels(error_s, 1), 0.0)
    align_labels(objective, None, perfect, None, form)
    assert (objective(perfect, labels(error_s, 1), 0.0) < 0.01 * plain) == forgiven


def batch_of(model, recording, clips=8):
    batch = stack([model.clips.read(recording, 5 * n).arrays for n in range(clips)])
    frames = model.clips.shape.frames
    return batch | {
        "hr_bpm": torch.linspace(60, 62, clips),
        "pulse_wave": torch.rand(clips, frames),
        "source": torch.zeros(clips),
    }


def test_the_baseline_with_added_losses_trains_exactly_as_hiba_does(face):
    hiba = load_recipes(True, {"hiba": {"objective": {"bank_size": 64}}})["hiba"]["default"]
    losses, states = [], []
    for recipe in (adapted("baseline", hiba_losses=["adl", "ccr"]), hiba, adapted("baseline")):
        torch.manual_seed(0)
        model = Model(recipe, "rgb")
        batch = batch_of(model, face)
        objective = make_objective(model, batch, np.linspace(60, 90, 50))
        with torch.no_grad():
            outputs = model(batch)
            losses.append([objective(outputs, batch, 1.0).item() for _ in range(30)][-1])
        states.append((len(objective.state_dict()), len(objective.parameter_groups()[0]["params"])))
    assert losses[0] == pytest.approx(losses[1], rel=1e-6) and losses[0] > losses[2]
    assert states[0] == states[1] != states[2]


@pytest.mark.parametrize("method", ["hiba", "doha", "bmse"])
def test_hibas_losses_are_refused_where_they_could_not_train(face, method):
    model = Model(adapted(method, hiba_losses="ccr"), "rgb")
    with pytest.raises(UserError, match="hiba_losses cannot be added"):
        make_objective(model, batch_of(model, face), np.linspace(60, 90, 50))


@pytest.mark.parametrize("loss", ["contrast", "sinc"])
def test_label_free_losses_prefer_a_clear_pulse_from_any_network(loss):
    recipe = adapted("physnet", label_free=loss)
    assert recipe.training.labels == []
    torch.manual_seed(0)
    objective = call(recipe.objective, 30.0)
    pulses = torch.sin(torch.arange(300) * torch.tensor([[0.2], [0.3], [0.5]]))
    clear, noise = (objective({"pulse_wave": w}, {}, 0.0) for w in (pulses, torch.randn(3, 300)))
    assert clear < noise


def test_a_recording_joins_at_the_first_stage_that_admits_it():
    stages = [
        {"where": {"light": "noon", "motion": "stationary"}, "until": 0.2},
        {"without": {"light": "night"}, "until": 0.5},
    ]
    source = TrainingSet(datasets="physdrive", curriculum=stages)
    conditions = [("noon", "stationary"), ("noon", "talking"), ("night", "stationary")]
    assert [source.joins_at({"light": a, "motion": b}) for a, b in conditions] == [0, 0.2, 0.5]
    with pytest.raises(ValueError, match="must end later"):
        TrainingSet(datasets="physdrive", curriculum=stages[::-1])


@pytest.mark.parametrize("sampler", ["shuffled", "one_per_recording", "equal_sources"])
def test_a_curriculum_widens_its_recordings_and_keeps_the_budget(blank, sampler):
    model = Model(RECIPES["physnet"]["default"], "rgb")
    changes = {"labels": [], "sampler": sampler, "steps": None, "epochs": 4, "batch_size": 2}
    training = model.recipe.training.model_copy(update=changes)
    at_once = [Example(blank, None)] * 5
    staged = [replace(at_once[0], joins_at=start) for start in (0, 0, 0.25, 0.5, 0.5)]
    batches = TrainingBatches(model.clips, staged, training, 0)
    assert len(batches) == len(TrainingBatches(model.clips, at_once, training, 0))

    def drawn(steps):
        return {step: batches.rows_of(step, np.random.default_rng(step)).tolist() for step in steps}

    steps = np.arange(len(batches))
    rows = drawn(steps)
    assert rows == drawn(steps[::-1])
    assert {len(batch) for batch in rows.values()} == {2}
    for start, end, expected in [(0, 0.25, 2), (0.25, 0.5, 3), (0.5, 1, 5)]:
        own = steps[(steps >= start * len(steps)) & (steps < end * len(steps))]
        assert {index for step in own for index, _ in rows[step]} == set(range(expected))
    with pytest.raises(UserError, match="first stage"):
        TrainingBatches(model.clips, staged[2:], training, 0)


def test_a_window_split_holds_out_the_scored_clips_but_trains_on_their_neighbours(face):
    model = Model(adapted("physnet", shortcuts=["window_split"]), "rgb")
    scored, read = [], model.clips.read
    model.clips.read = lambda recording, start: scored.append(start) or read(recording, start)
    predict(model, face)
    last = face.frames - 64
    withheld = held_out_starts(last, 10, 64, np.random.default_rng(0))
    training = model.recipe.training.model_copy(update={"labels": []})
    trained = TrainingBatches(model.clips, [Example(face, None, withheld=withheld)], training, 0)
    starts = trained.rows[:, 1]
    assert not set(starts) & set(scored)
    assert all(np.abs(starts - start).min() < 32 for start in scored)
    assert len(starts) == pytest.approx(0.8 * (last // 10 + 1), abs=0.5)


def test_the_default_detector_fails_on_a_real_ecg_at_20_hz(real_recordings):
    """The cardiologists' beats are the truth."""
    record = np.load(real_recordings / "ecg_mitdb_100.npz")
    start_s = np.arange(0, 590, 10.0)
    # As the public clips were made.
    cleaned = neurokit2.ecg_clean(record["ecg_mv"].astype(float), sampling_rate=360)
    ecg = analyse("ecg", Wave(cleaned[::18], 20.0))
    beats = [
        record["beat_times_s"][record["beat_times_s"] // 10 == start // 10] for start in start_s
    ]
    truth = [60 / np.diff(own).mean() for own in beats]
    assert np.nanmean(truth - detected_bpm(ecg, start_s, start_s + 10)) == pytest.approx(20, abs=5)


def test_the_default_detector_counts_clear_slow_beats_and_gives_nothing_for_none():
    times_s = np.arange(600) / 20
    spikes = np.exp(-(((times_s + 0.75) % 1.5 - 0.75) ** 2) / 0.002)
    spans = np.array([0.0, 10]), np.array([10.0, 20])
    assert detected_bpm(analyse("ecg", Wave(spikes, 20.0)), *spans) == pytest.approx(40, abs=0.5)
    assert np.isnan(detected_bpm(analyse("ecg", Wave(0 * spikes, 20.0)), *spans)).all()
