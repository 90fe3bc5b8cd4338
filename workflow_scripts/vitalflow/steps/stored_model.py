"""The checkpoint that `train` or `import_weights` stored."""

from vitalflow.steps.job import Context
from vitalflow.training.checkpoints import Description, load_checkpoint
from vitalflow.training.hardware import Hardware
from vitalflow.training.model import Model


def placed_model(
    context: Context, method: str, variant: str, modality: str, train_set: str, seed: int
) -> tuple[Model, Description]:
    checkpoint = context.plan.model(method, variant, modality, train_set, seed).output
    model, description = load_checkpoint(checkpoint, True, context.settings.method_files)
    model.place(Hardware.choose(context.settings.compute))
    return model, description
