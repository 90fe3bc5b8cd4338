"""Fetches the ImageNet ResNet-18, or takes the user's file."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import save_file

from vitalflow.errors import UserError
from vitalflow.steps.job import Context, run
from vitalflow.storage import atomic_path
from vitalflow.training.checkpoints import read_state

_REPOSITORY = "timm/resnet18.tv_in1k"


def download(context: Context) -> None:
    try:
        path = context.settings.imagenet_file or Path(
            hf_hub_download(_REPOSITORY, "model.safetensors")
        )
    except OSError as error:
        raise UserError(f"cannot download {_REPOSITORY} ({error}); set imagenet_file") from None
    with atomic_path(context.output) as partial:
        save_file({key: tensor.contiguous() for key, tensor in read_state(path).items()}, partial)


if __name__ == "__main__":
    run(download)
