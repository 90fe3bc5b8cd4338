"""The `vitalflow` command. Heavy imports wait until a command needs them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from vitalflow.errors import UserError

app = typer.Typer(
    help="Contactless heart and breathing rate from RGB video, infrared video and mmWave radar.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def run(context: typer.Context) -> None:
    """Run the workflow in this folder, with Snakemake's arguments."""
    from vitalflow.commands.run import run

    run(context.args)


@app.command()
def init(
    path: Annotated[Path, typer.Argument(help="The file to write.")] = Path("config.yaml"),
) -> None:
    """Write a short commented configuration."""
    from vitalflow.commands.init import init

    init(path)


@app.command()
def check(
    dataset: Annotated[str, typer.Argument(help="A dataset key, such as physdrive.")],
    roots: Annotated[
        list[Path],
        typer.Argument(help="The folder, or folders, of the download; or a manifest's sheet."),
    ],
    as_json: AsJson = False,
) -> None:
    """Show what a dataset folder holds, and what is wrong with it."""
    from vitalflow.commands.check import check

    check(dataset, roots, as_json)


@app.command()
def estimate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Videos, folders of frames, mmwave.mat clips, raw captures, or folders of these."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option(help="A folder for each recording's rates, waves and plot.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace earlier results in that folder.")
    ] = False,
    method: Annotated[
        str | None,
        typer.Option(
            help="A name or a .py file. By default the surer of chorus and a classical method."
        ),
    ] = None,
    variant: Annotated[str | None, typer.Option(help="One of the method's variants.")] = None,
    weights: Annotated[
        Path | None, typer.Option(help="A checkpoint, or a .pth state dict of --method.")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(help="Decline below this. By default 0.9; 0 shows every rate.")
    ] = None,
    frame_rate: Annotated[
        float | None, typer.Option(help="Of a folder of frames, in Hz. By default 30.")
    ] = None,
    radar_config: Annotated[
        Path | None,
        typer.Option(help="A raw capture's TI .cfg. By default the one beside it, or PhysDrive's."),
    ] = None,
    paired_radar: Annotated[
        Path | None, typer.Option(help="For fusion: the radar recording that began with the video.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Estimate heart and breathing rates in unlabelled recordings."""
    from vitalflow.commands.estimate import estimate
    from vitalflow.estimation.estimator import Estimator

    estimator = Estimator(
        method,
        variant=variant,
        weights=weights,
        min_confidence=min_confidence,
        frame_rate_hz=frame_rate,
        radar_config=radar_config,
    )
    estimate(estimator, paths, paired_radar, output, overwrite, as_json)


@app.command()
def methods(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Python files of your own methods.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the methods, with their modalities and sizes."""
    from vitalflow.commands.methods import methods

    methods(as_json, files or ())


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"vitalflow: {error}")
