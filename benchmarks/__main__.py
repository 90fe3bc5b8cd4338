"""`python -m benchmarks [ROW...]`: one table of ratios, each measured within this run."""

import os
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.measuring import Row
from benchmarks.toolbox import Toolbox
from vitalflow.options import unknown_name

USUAL = ("video", "radar", "networks", "gpu", "classical", "rescoring", "commands", "demo")
NAMES = (*USUAL, "hiba", "planning", "scaling", "chorus")
_ROWS_HELP = f"Any of {', '.join(NAMES)}. The last four run only when named."
_PATH = Path("results/benchmarks.parquet")


def main(
    rows: Annotated[list[str] | None, typer.Argument(help=_ROWS_HELP)] = None,
    toolbox: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A checkout of rPPG-Toolbox to run too."),
    ] = None,
    toolbox_packages: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Packages that only the toolbox imports."),
    ] = None,
    network: Annotated[
        list[str] | None, typer.Option(help="Time only this method's network. May be repeated.")
    ] = None,
) -> None:
    for name in rows or ():
        if name not in NAMES:
            raise typer.BadParameter(unknown_name("row", name, NAMES))
    if toolbox and not (toolbox / "neural_methods").is_dir():
        raise typer.BadParameter(f"{toolbox} holds no neural_methods folder, so is no checkout")
    peer = Toolbox(toolbox, toolbox_packages) if toolbox else None
    # Idle BLAS threads spin, which would count as CPU time. This must precede NumPy's import.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    from benchmarks.network_steps import networks

    for name in network or ():
        if name not in networks():
            raise typer.BadParameter(unknown_name("network", name, networks()))
    arguments = {
        **dict.fromkeys(("video", "classical"), (peer,)),
        **dict.fromkeys(("networks", "gpu"), (peer, network or networks())),
    }
    measured: list[Row] = []
    try:
        for name in rows or USUAL:
            print(f"Measuring {name}", file=sys.stderr)
            measured += import_module(f"benchmarks.{name}").measure(*arguments.get(name, ()))
    finally:
        if measured:
            _report(measured, with_toolbox=bool(peer))


def _report(rows: list[Row], with_toolbox: bool) -> None:
    import pandas as pd

    from vitalflow.reporting.formats import show
    from vitalflow.reporting.sheet import Block, Sheet
    from vitalflow.scoring.files import write_frame

    def number(value: float) -> str:
        return "" if pd.isna(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    write_frame(_PATH, pd.DataFrame([asdict(row) | {"met": row.met} for row in rows]))
    columns = ["Work", "Measure", "Value", "Bar", "Met", *["Toolbox ÷ ours"] * with_toolbox]
    verdicts = {True: "yes", False: "NO", None: ""}
    cells = [
        [r.work, r.measure, number(r.value), r.bar, verdicts[r.met], number(r.toolbox)]
        for r in rows
    ]
    block = Block("", columns, [line[: len(columns)] for line in cells], text_columns=2)
    show(Sheet("Benchmarks", [block], [f"Also in {_PATH}. docs/speed.md gives the method."]))


if __name__ == "__main__":
    typer.run(main)
