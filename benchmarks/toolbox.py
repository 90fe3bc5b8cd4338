"""Calls into a user's checkout of rPPG-Toolbox, in a process of its own."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType, SimpleNamespace
from typing import Any

from benchmarks.measuring import cpu_seconds, new_process, peak_so_far_mb

_FACTORISATION = {"FRAME_NUM": 160, "MD_FSAM": True, "MD_RESIDUAL": True, "MD_INFERENCE": True}
_PHYSFORMER = {"image_size": (160, 128, 128), "patches": (4, 4, 4), "dim": 96, "ff_dim": 144}
# Each network's class, with the arguments that the toolbox's configurations give it.
NETWORKS: dict[str, tuple[str, dict[str, Any]]] = {
    "deepphys": ("DeepPhys:DeepPhys", {"img_size": 72}),
    "ts-can": ("TS_CAN:TSCAN", {"frame_depth": 10, "img_size": 72}),
    "mtts-can": ("TS_CAN:MTTS_CAN", {"frame_depth": 10}),
    "efficientphys": ("EfficientPhys:EfficientPhys", {"frame_depth": 10, "img_size": 72}),
    "bigsmall": ("BigSmall:BigSmall", {"n_segment": 3}),
    "physnet": ("PhysNet:PhysNet_padding_Encoder_Decoder_MAX", {"frames": 128}),
    "ibvpnet": ("iBVPNet:iBVPNet", {"frames": 160}),
    "rhythmformer": ("RhythmFormer:RhythmFormer", {}),
    "factorizephys": (
        "FactorizePhys.FactorizePhys:FactorizePhys",
        {"frames": 160, "md_config": _FACTORISATION | {"MD_STEPS": 3}},
    ),
    "physformer": (
        "PhysFormer:ViT_ST_ST_Compact3_TDC_gra_sharp",
        _PHYSFORMER | {"num_heads": 4, "dropout_rate": 0.1, "theta": 0.7},
    ),
}


@dataclass(frozen=True)
class Toolbox:
    checkout: Path
    packages: Path | None = None

    def process(self) -> ProcessPoolExecutor:
        """Where this module's functions can run."""
        return new_process(self._enter)

    def _enter(self) -> None:
        sys.path[:0] = [str(path.resolve()) for path in (self.checkout, self.packages) if path]
        sys.dont_write_bytecode = True
        os.chdir(self.checkout)
        # The toolbox prints as it goes, and standard output is the table's.
        sys.stdout = sys.stderr
        numpy: Any = import_module("numpy")
        numpy.mat = numpy.asmatrix


def network(method: str) -> tuple[Any, Callable[..., Any]]:
    """The module, and a function from our inputs to its waves."""
    import torch

    # timm does not import beside the pinned PyTorch. Of it, only an initialiser is ever called.
    layers: Any = sys.modules.setdefault("timm.models.layers", ModuleType("layers"))
    layers.trunc_normal_, layers.DropPath = torch.nn.init.trunc_normal_, None
    path, arguments = NETWORKS[method]
    module = resolve_name(f"neural_methods.model.{path}")(**arguments)

    def waves(*clips: Any) -> Any:
        if method in ("physnet", "ibvpnet", "factorizephys", "physformer"):
            outputs = module(*clips, *[2.0] * (method == "physformer"))
        elif method == "rhythmformer":
            outputs = module(clips[0].transpose(1, 2).contiguous())
        else:
            frames = [clip.transpose(1, 2).contiguous().flatten(0, 1) for clip in clips]
            if method == "efficientphys":
                # It differences the batch as one sequence, which needs a single further frame.
                frames[0] = frames[0][: len(frames[0]) - len(clips[0]) + 1]
            outputs = module(frames if method == "bigsmall" else frames[0])
        if method in ("bigsmall", "mtts-can"):
            return torch.cat(outputs[-2:])
        return outputs[0] if isinstance(outputs, tuple) else outputs

    return module, waves


def pos_seconds(traces: Any, label: Any, rate_hz: int) -> float:
    pos = resolve_name("unsupervised_methods.methods.POS_WANG:POS_WANG")
    measures = resolve_name("evaluation.post_process:calculate_metric_per_video")
    return cpu_seconds(lambda: measures(pos(traces[:, None, None], rate_hz), label, rate_hz, False))


def prepare_video(path: Path, folder: Path) -> tuple[float, float, float] | None:
    """CPU seconds, peak MB and stored bytes a frame, under its recipe for TS-CAN on PhysDrive."""
    import cv2
    import numpy as np
    import yaml

    if not hasattr(cv2, "CascadeClassifier") or not import_module("importlib.util").find_spec(
        "mat73"
    ):
        print("The toolbox's video needs OpenCV 4 and mat73: see docs/speed.md", file=sys.stderr)
        return None
    cv2.setNumThreads(1)
    text = Path("configs/train_configs/PhysDrive_PhysDrive_PhysDrive_TSCAN_BASIC.yaml").read_text()
    recipe = _as_attributes(yaml.safe_load(text)["TRAIN"]["DATA"]["PREPROCESS"])
    # Its PhysDrive reader takes folders of pictures; this one differs in reading a video file.
    kind = resolve_name("dataset.data_loader.UBFCrPPGLoader:UBFCrPPGLoader")
    loader = kind.__new__(kind)
    loader.cached_path, loader.inputs, loader.labels = str(folder), [], []

    def prepare() -> None:
        frames = loader.read_video(str(path))
        clips = loader.preprocess(frames, np.sin(np.arange(len(frames))), recipe)
        loader.save_multi_process(*clips, "clip")

    seconds = cpu_seconds(prepare, repeats=2)
    return (
        seconds,
        peak_so_far_mb(),
        (folder / "clip_input0.npy").stat().st_size / recipe.CHUNK_LENGTH,
    )


def _as_attributes(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return SimpleNamespace(**{name: _as_attributes(part) for name, part in value.items()})
