"""`vitalflow estimate`: the workflow's own preparation and methods, on one file."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vitalflow.commands.output import print_json, progress_bar, rate_text
from vitalflow.datasets.recording import ImageFolder, RadarCapture, RadarClip, VideoFile
from vitalflow.errors import NoSubject, UserError
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.recipes import Recipe
from vitalflow.methods.loading import call
from vitalflow.options import unknown_name
from vitalflow.prepared import Prepared
from vitalflow.reporting.formats import show
from vitalflow.reporting.sheet import Block, Sheet
from vitalflow.scoring.answers import Answer, answer, no_answer
from vitalflow.signals.series import Prediction

_DEFAULT_METHOD = {"rgb": "pos", "nir": "green", "mmwave": "radar-phase"}

# From the modality to the recipe and to what runs it.
Method = Callable[[str], tuple[Recipe, Callable[[Prepared], Prediction]]]


def estimate(
    file: Path, method: str | None, weights: Path | None, radar_config: Path | None, as_json: bool
) -> None:
    for path in filter(None, [file, weights, radar_config]):
        if not path.exists():
            raise UserError(f"{path} does not exist")
    choose = _method(method, weights)
    with TemporaryDirectory(prefix="vitalflow-") as scratch:
        title, result = _estimate(file, Path(scratch), choose, radar_config)
    if as_json:
        print_json(asdict(result))
    else:
        show(_sheet(title, result))


def _estimate(
    file: Path, folder: Path, choose: Method, radar_config: Path | None
) -> tuple[str, Answer]:
    try:
        modality = _prepare(file, folder, radar_config)
    except NoSubject as absence:
        return file.name, no_answer(absence.duration_s, "no face found")
    recipe, run = choose(modality)
    if recipe.stmap:
        from vitalflow.video.stmap import make_stmap

        np.save(folder / "stmap.npy", make_stmap(Prepared(folder), recipe.stmap))
    assert recipe.model
    # A method that rates its own answers also says how sure is sure enough.
    thresholds = getattr(
        import_module(recipe.model.code.rpartition(".")[0]), "MIN_CONFIDENCE", None
    )
    recording = Prepared(folder)
    return f"{file.name}, by {recipe.title}", answer(
        recording, recipe.outputs, run(recording), thresholds
    )


def _prepare(file: Path, folder: Path, radar_config: Path | None) -> str:
    """Prepare the file into the folder, and say which modality it is."""
    with progress_bar() as bar:
        task = bar.add_task("Preparing")

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        suffix = file.suffix.lower()
        if suffix in (".mat", ".bin") or radar_config:
            from vitalflow.radar.capture import find_parts
            from vitalflow.radar.prepare import prepare_radar
            from vitalflow.radar.settings import RadarSettings

            radar = (
                RadarClip(file)
                if suffix == ".mat"
                else RadarCapture(find_parts(file), radar_config)
            )
            prepare_radar(radar, folder, RadarSettings(), progress)
            return "mmwave"
        from vitalflow.video.prepare import prepare_video
        from vitalflow.video.settings import VideoSettings

        video = ImageFolder(file) if file.is_dir() else VideoFile(file)
        prepare_video(video, folder, VideoSettings(), progress=progress)
        return "nir" if Prepared(folder).about["grey"] else "rgb"


def _method(name: str | None, weights: Path | None) -> Method:
    """Checks what it can before the file is prepared."""
    recipes = {
        key: variants["default"] for key, variants in load_recipes().items() if key != "constant"
    }
    if name is not None and name not in recipes:
        raise UserError(unknown_name("method", name, recipes))
    if weights is not None:
        return _network(name, recipes.get(name or ""), weights)
    if name is not None and recipes[name].training:
        raise UserError(f"{name} is a network; give its checkpoint or .pth file with --weights")

    def choose(modality: str) -> tuple[Recipe, Callable[[Prepared], Prediction]]:
        recipe = recipes[name or _DEFAULT_METHOD[modality]]
        _require(recipe, modality)
        assert recipe.model
        return recipe, partial(call, recipe.model)

    return choose


def _network(name: str | None, recipe: Recipe | None, weights: Path) -> Method:
    from vitalflow.training.checkpoints import load_checkpoint, load_foreign_weights
    from vitalflow.training.hardware import Hardware
    from vitalflow.training.inference import predict
    from vitalflow.training.model import Model
    from vitalflow.training.settings import ComputeSettings

    if weights.suffix == ".safetensors":
        model, description = load_checkpoint(weights)
        trained_for = description.modality
        if name not in (None, description.method):
            raise UserError(f"{weights} holds {description.method}, not {name}")
    elif name and recipe and recipe.training:
        trained_for = recipe.modalities[0]
        model = Model(recipe, trained_for)
        load_foreign_weights(model.network, weights, name)
    else:
        raise UserError(f"say with --method which network {weights} is for")
    model.place(Hardware.choose(ComputeSettings()))

    def choose(modality: str) -> tuple[Recipe, Callable[[Prepared], Prediction]]:
        if modality != trained_for:
            raise UserError(f"{weights} takes {trained_for}, but the recording is {modality}")
        return model.recipe, partial(predict, model)

    return choose


def _require(recipe: Recipe, modality: str) -> None:
    if reason := recipe.refusal(modality):
        raise UserError(f"{recipe.title} declines this {modality} recording: {reason}")


def _sheet(title: str, result: Answer) -> Sheet:
    rows = [
        [
            f"{window.start_s:g}–{window.end_s:g}",
            rate_text(window.hr_bpm),
            rate_text(window.rr_bpm),
            "–" if window.confidence is None else f"{window.confidence:.2f}",
            window.reason or "",
        ]
        for window in result.windows
    ]
    notes = [f"Heart rate: {rate_text(result.hr_bpm)} bpm"] if result.hr_bpm else []
    notes += [f"Breathing rate: {rate_text(result.rr_bpm)} /min"] if result.rr_bpm else []
    notes += [f"No answer: {result.reason}"] if result.reason else []
    columns = ["Seconds", "HR", "RR", "Confidence", "Declined"]
    return Sheet(title, [Block("", columns, rows, text_columns=1)] if rows else [], notes)
