"""Runs one checkpoint on its test subjects."""

from vitalflow.signals.prediction_files import write_predictions
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.steps.stored_model import placed_model
from vitalflow.training import inference


def predict(
    context: Context,
    method: str,
    variant: str,
    modality: str,
    train_set: str,
    seed: int,
    test_set: str,
) -> None:
    subjects = context.plan.tested(modality, train_set, seed, test_set)
    predict_subjects(context, method, variant, modality, train_set, seed, test_set, subjects)


def predict_subjects(
    context: Context,
    method: str,
    variant: str,
    modality: str,
    train_set: str,
    seed: int,
    test_set: str,
    subjects: list[str],
) -> None:
    model, description = placed_model(context, method, variant, modality, train_set, seed)
    joining = context.experiment.recipe(method, variant).prediction
    model.recipe = model.recipe.model_copy(update={"prediction": joining})
    predictions = {
        entry.recording_id: inference.predict(model, prepared)
        for entry in entries(context, test_set, modality, subjects, model.recipe.stmap)
        if (prepared := entry.input_for(model.recipe))
    }
    metadata = {"fingerprint": context.fingerprint, "trained_on": description.trained_on}
    write_predictions(context.output, predictions, diagnostic=description.diagnostic, **metadata)


if __name__ == "__main__":
    run(predict)
