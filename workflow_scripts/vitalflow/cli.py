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
    roots: Annotated[list[Path], typer.Argument(help="The folder, or folders, of the download.")],
    as_json: AsJson = False,
) -> None:
    """Show what a dataset folder holds, and what is wrong with it."""
    from vitalflow.commands.check import check

    check(dataset, roots, as_json)


@app.command()
def estimate(
    file: Annotated[
        Path, typer.Argument(help="A video, image folder, mmwave.mat, or part of a raw capture.")
    ],
    method: Annotated[
        str | None, typer.Option(help="By default pos for colour, green for grey, or radar-phase.")
    ] = None,
    weights: Annotated[
        Path | None, typer.Option(help="A checkpoint, or a .pth state dict of --method.")
    ] = None,
    radar_config: Annotated[
        Path | None, typer.Option(help="The TI .cfg of a raw capture. By default PhysDrive's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Estimate the rates in one unlabelled recording."""
    from vitalflow.commands.estimate import estimate

    estimate(file, method, weights, radar_config, as_json)


@app.command()
def methods(as_json: AsJson = False) -> None:
    """List the methods, with their modalities and sizes."""
    from vitalflow.commands.methods import methods

    methods(as_json)


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"vitalflow: {error}")
