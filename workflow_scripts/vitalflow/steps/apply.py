"""Runs a method that needs no training on every subject, once for all seeds."""

from vitalflow.methods.loading import call, estimate_with
from vitalflow.signals.prediction_files import write_predictions
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries


def apply(context: Context, method: str, variant: str, modality: str, test_set: str) -> None:
    recipe = context.experiment.recipe(method, variant)
    assert recipe.model
    if method in context.settings.predictions:
        predictions, seen = call(recipe.model, context, method), recipe.model.arguments["seen"]
    else:
        subjects, seen = context.plan.subjects(test_set, modality), []
        predictions = {
            entry.recording_id: estimate_with(recipe, prepared)
            for entry in entries(context, test_set, modality, subjects, recipe.stmap)
            if (prepared := entry.input_for(recipe))
        }
    write_predictions(context.output, predictions, fingerprint=context.fingerprint, trained_on=seen)


if __name__ == "__main__":
    run(apply)
