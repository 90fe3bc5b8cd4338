"""Turns weights that were trained elsewhere into a checkpoint."""

from vitalflow.errors import UserError
from vitalflow.steps.job import Context, run
from vitalflow.training.checkpoints import (
    Description,
    load_checkpoint,
    load_foreign_weights,
    save_checkpoint,
)
from vitalflow.training.model import Model


def import_weights(context: Context, weights: str) -> None:
    entry = context.settings.weights[weights]
    if not entry.trained_on:
        model, description = load_checkpoint(entry.path, method_files=context.settings.method_files)
        stated = (entry.method, entry.variant, entry.modality)
        if (held := (description.method, description.variant, description.modality)) != stated:
            raise UserError(f"{entry.path} holds {', '.join(held)}, not {', '.join(stated)}")
        save_checkpoint(context.output, model, description)
        return
    recipe = context.experiment.recipe(entry.method, entry.variant)
    model = Model(recipe, entry.modality)
    load_foreign_weights(model.network, entry.path, entry.method)
    description = Description(
        method=entry.method,
        variant=entry.variant,
        modality=entry.modality,
        recipe=recipe,
        preparation={},
        trained_on=entry.seen_datasets,
        fingerprint=context.fingerprint,
    )
    save_checkpoint(context.output, model, description)


if __name__ == "__main__":
    run(import_weights)
