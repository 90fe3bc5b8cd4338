"""Runs one checkpoint on its validation subjects, for fusion to calibrate on."""

from vitalflow.steps.job import Context, run
from vitalflow.steps.predict import predict_subjects


def predict_validation(
    context: Context,
    method: str,
    variant: str,
    modality: str,
    train_set: str,
    seed: int,
    test_set: str,
) -> None:
    subjects = context.plan.validating(modality, train_set, seed, test_set)
    predict_subjects(context, method, variant, modality, train_set, seed, test_set, subjects)


if __name__ == "__main__":
    run(predict_validation)
