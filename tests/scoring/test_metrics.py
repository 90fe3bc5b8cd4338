import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vitalflow.scoring.comparisons import holm, paired_comparisons
from vitalflow.scoring.metrics import estimate


def draw_scores(rng, subjects, seeds, windows=20):
    """Subjects differ in rate, bias and noise, as drivers do. Each is tested by one seed."""
    shape = (subjects, windows)
    reference = rng.normal(78, 12, (subjects, 1)) + rng.normal(0, 5, shape)
    noise = 5 * rng.lognormal(0, 0.4, (subjects, 1))
    predicted = reference + rng.normal(0, 2, (subjects, 1)) + noise * rng.standard_normal(shape)
    subject = np.repeat(np.arange(subjects), windows)
    return pd.DataFrame(
        {
            "subject": subject,
            "recording": subject,
            "start_s": np.tile(np.arange(windows) * 10.0, subjects),
            "seed": subject % seeds,
            "reference_bpm": reference.ravel(),
            "predicted_bpm": predicted.ravel(),
            "baseline_bpm": 78.0,
            "exclusion": "",
        }
    )


BY_HAND = {
    "mae": lambda p, r: np.mean(np.abs(p - r)),
    "rmse": lambda p, r: np.sqrt(np.mean((p - r) ** 2)),
    "sd": lambda p, r: np.std(p - r),
    "mape": lambda p, r: 100 * np.mean(np.abs(p - r) / r),
    "pearson": lambda p, r: stats.pearsonr(p, r).statistic,
    "mae_gain": lambda p, r: np.mean(np.abs(78 - r)) - np.mean(np.abs(p - r)),
}


@pytest.mark.parametrize("metric", BY_HAND)
def test_a_value_is_the_mean_over_seeds_of_an_independent_calculation(metric):
    scores = draw_scores(np.random.default_rng(0), 13, 5).sample(frac=0.8, random_state=0)
    by_seed = [
        BY_HAND[metric](part["predicted_bpm"].to_numpy(), part["reference_bpm"].to_numpy())
        for _, part in scores.groupby("seed")
    ]
    found = estimate(metric, scores)
    assert found.value == pytest.approx(np.mean(by_seed))
    assert found.seed_sd == pytest.approx(np.std(by_seed, ddof=1))
    assert found.ci_low < found.value < found.ci_high


def test_a_paired_interval_is_the_t_interval_over_subjects():
    scores = draw_scores(np.random.default_rng(1), 12, 1)
    gains = [
        BY_HAND["mae_gain"](s["predicted_bpm"], s["reference_bpm"])
        for _, s in scores.groupby("subject")
    ]
    test, found = stats.ttest_1samp(gains, 0), estimate("mae_gain", scores)
    assert (found.ci_low, found.ci_high) == pytest.approx(tuple(test.confidence_interval()))
    assert found.p_value == pytest.approx(test.pvalue)


@pytest.mark.parametrize(("subjects", "seeds"), [(10, 1), (10, 5), (24, 5)])
def test_intervals_cover_the_truth_90_to_98_times_in_100(subjects, seeds):
    rng = np.random.default_rng(2)
    metrics = ["mae", "rmse", "sd", "pearson", "mae_gain"]
    found = {metric: [] for metric in metrics}
    for _ in range(400):
        scores = draw_scores(rng, subjects, seeds)
        for metric in metrics:
            found[metric].append(estimate(metric, scores))
    population = draw_scores(rng, 20_000, 1)
    for metric in metrics:
        truth = BY_HAND[metric](population["predicted_bpm"], population["reference_bpm"])
        if metric == "pearson" and seeds > 1:
            # Among the few subjects of one split, r is lower than in the population. The tables
            # report that per-split r, as the papers do, so its expectation is the truth.
            truth = np.mean([each.value for each in found[metric]])
        covered = np.mean([each.ci_low <= truth <= each.ci_high for each in found[metric]])
        assert 0.90 <= covered <= 0.98, metric


def test_scoring_the_same_subjects_under_more_seeds_does_not_narrow_the_interval():
    once = draw_scores(np.random.default_rng(3), 12, 1)
    repeated = pd.concat([once.assign(seed=seed) for seed in range(5)], ignore_index=True)
    assert estimate("mae", repeated).ci_high == pytest.approx(estimate("mae", once).ci_high)


def test_undefined_metrics_are_nan():
    scores = draw_scores(np.random.default_rng(4), 10, 2)
    assert np.isnan(estimate("pearson", scores.assign(predicted_bpm=70 + scores["seed"] / 3)).value)
    assert np.isnan(estimate("mae", scores[:0]).value)
    alone = estimate("mae", scores[:1])
    assert np.isfinite(alone.value)
    assert np.isnan([alone.seed_sd, alone.ci_low, estimate("pearson", scores[:1]).value]).all()


def test_holm_matches_a_worked_example():
    adjusted = holm(np.array([0.01, np.nan, 0.04, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.03, np.nan, 0.06, 0.06, 0.02])


def test_comparisons_find_the_better_method_and_no_difference_between_equals():
    rng = np.random.default_rng(5)
    first = draw_scores(rng, 20, 5).drop(columns="baseline_bpm")
    error = first["predicted_bpm"] - first["reference_bpm"]
    twin = first.assign(
        predicted_bpm=first["reference_bpm"]
        + rng.permuted(
            error.to_numpy().reshape(20, -1) * rng.lognormal(0, 0.1, (20, 1)), axis=1
        ).ravel()
    )
    better = first.assign(predicted_bpm=first["reference_bpm"] + error / 2)
    table = paired_comparisons(
        {("rgb",): {"first": first, "twin": twin, "better": better}}, ["modality"]
    )
    table = table.set_index(["method", "against"])
    assert table.loc[("better", "first"), "mae_gain"] == pytest.approx(error.abs().mean() / 2)
    assert table.loc[("better", "first"), "p_holm"] < 0.001
    assert table.loc[("twin", "first"), "p_holm"] > 0.05
