import json
import pickle

import pytest
import torch
from safetensors.torch import load_file, save_file

from vitalflow.errors import BadData, UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.training.checkpoints import (
    Description,
    load_checkpoint,
    load_foreign_weights,
    save_checkpoint,
)
from vitalflow.training.model import Model

RECIPES = load_recipes(reduced=True)


def build(method):
    return Model(RECIPES[method]["default"], "rgb")


def rewritten_checkpoint(path, change):
    model = build("physnet")
    names = {"method": "physnet", "variant": "default", "modality": "rgb"}
    description = Description(**names, recipe=model.recipe, preparation={}, trained_on=[])
    save_checkpoint(path, model, description)
    stated = description.model_dump()
    change(stated)
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    save_file(tensors, path, metadata={"vitalflow": json.dumps(stated)})
    return path


def test_a_checkpoint_cannot_choose_the_code_that_runs(tmp_path):
    path = rewritten_checkpoint(
        tmp_path / "a.safetensors", lambda s: s["recipe"]["model"].update(code="builtins.print")
    )
    assert type(load_checkpoint(path)[0].network).__name__ == "PhysNet"


def test_a_newer_format_is_refused(tmp_path):
    path = rewritten_checkpoint(tmp_path / "a.safetensors", lambda s: s.update(format_version=99))
    with pytest.raises(UserError, match="newer vitalflow"):
        load_checkpoint(path)


@pytest.mark.parametrize(
    ("width", "cause"), [(1024, "does not fit physnet"), (400_000, "over the limit of 1,024")]
)
def test_a_checkpoint_that_claims_other_sizes_is_refused_before_allocating(tmp_path, width, cause):
    path = rewritten_checkpoint(
        tmp_path / "a.safetensors", lambda s: s["recipe"]["model"].update(width=width)
    )
    with pytest.raises(UserError, match=cause):
        load_checkpoint(path)


def test_a_state_dict_saved_from_data_parallel_loads_strictly(tmp_path):
    theirs, ours = build("physnet").network, build("physnet").network
    torch.save(
        {f"module.{key}": value for key, value in theirs.state_dict().items()}, tmp_path / "a.pth"
    )
    load_foreign_weights(ours, tmp_path / "a.pth", "physnet")
    assert all(map(torch.equal, ours.parameters(), theirs.parameters(), strict=True))
    with pytest.raises(BadData, match="does not fit factorizephys"):
        load_foreign_weights(build("factorizephys").network, tmp_path / "a.pth", "factorizephys")


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    (tmp_path / "a.pth").write_bytes(pickle.dumps(Touches(tmp_path / "ran"), protocol=2))
    with pytest.raises(BadData, match="not a file of plain weights"):
        load_foreign_weights(build("physnet").network, tmp_path / "a.pth", "physnet")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"", b"text", b"PK\x03\x04" + bytes(40), b"\x80\x02"])
def test_a_damaged_file_is_named(tmp_path, content):
    for name in ("a.safetensors", "a.pth"):
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BadData, match="not a vitalflow checkpoint"):
        load_checkpoint(tmp_path / "a.safetensors")
    with pytest.raises(BadData, match="not a file of plain weights"):
        load_foreign_weights(build("physnet").network, tmp_path / "a.pth", "physnet")


def test_an_imagenet_start_for_a_network_without_a_resnet_is_a_clear_error():
    with pytest.raises(UserError, match="PhysNet has no ResNet-18"):
        build("physnet").network.load_imagenet({})
