"""A sheet as Markdown, LaTeX or terminal text, and a data frame as CSV. Text stays text in all."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vitalflow.reporting.sheet import Block, Sheet
from vitalflow.storage import read_json, write_json, write_text

if TYPE_CHECKING:
    import pandas as pd

# A float cannot break across pages.
_LATEX_PAGE_ROWS = 28
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a line break, a bracket would open an optional argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "–": "--",
    "\n": " ",
}


def _markdown_text(text: str) -> str:
    # Brackets and underscores are common and harmless, except where they open a link or emphasis.
    return re.sub(r"([\\`*<>|&~$]|(?<![^\W_])_|\](?=[(\[:]))", r"\\\1", text.replace("\n", " "))


def markdown(sheet: Sheet) -> str:
    lines = [f"# {_markdown_text(sheet.title)}", ""]
    for block in sheet.blocks:
        rules = ["---" if i < block.text_columns else "--:" for i in range(len(block.columns))]
        lines += [f"## {_markdown_text(block.heading)}", ""] if block.heading else []
        for row in [block.columns, rules, *block.rows]:
            lines.append(f"| {' | '.join(map(_markdown_text, row))} |")
        lines.append("")
    return "\n".join([*lines, *(f"- {_markdown_text(note)}" for note in sheet.notes), ""])


def _latex_text(text: str) -> str:
    # pdfLaTeX stops at a letter that its fonts lack, so those are shown by code point.
    return "".join(_LATEX.get(c, c if " " <= c <= "ÿ" else f"(U+{ord(c):04X})") for c in text)


def _pages(block: Block) -> Iterator[Block]:
    for first in range(0, max(len(block.rows), 1), _LATEX_PAGE_ROWS):
        heading = f"{block.heading} (continued)" if first else block.heading
        yield replace(block, heading=heading, rows=block.rows[first : first + _LATEX_PAGE_ROWS])


def latex(sheet: Sheet) -> str:
    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    blocks = [page for block in sheet.blocks for page in _pages(block)]
    for number, block in enumerate(blocks, start=1):
        caption = ": ".join(filter(None, [sheet.title, block.heading]))
        head, *body = (
            " & ".join(map(_latex_text, row)) + r" \\" for row in [block.columns, *block.rows]
        )
        alignment = "l" * block.text_columns + "r" * (len(block.columns) - block.text_columns)
        notes = sheet.notes if number == len(blocks) else []
        lines += [
            r"\begin{table}[htbp]\centering\small",
            rf"\caption{{{_latex_text(caption)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            *(rf"\par{{\raggedright\footnotesize {_latex_text(note)}\par}}" for note in notes),
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    def inert(cell: Any) -> Any:
        # A spreadsheet would run such text as a formula.
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    write_text(path, frame.map(inert).to_csv(index=False, lineterminator="\n"))


def write_sheet(stem: Path, sheet: Sheet) -> None:
    """Markdown and LaTeX for people, and a hidden copy for the terminal and the report."""
    write_text(stem.with_name(f"{stem.name}.md"), markdown(sheet))
    write_text(stem.with_name(f"{stem.name}.tex"), latex(sheet))
    write_json(sheet_file(stem), asdict(sheet))


def sheet_file(stem: Path) -> Path:
    return stem.with_name(f".{stem.name}.json")


def read_sheet(stem: Path) -> Sheet:
    stored = read_json(sheet_file(stem))
    return Sheet(stored["title"], [Block(**block) for block in stored["blocks"]], stored["notes"])


def show(sheet: Sheet) -> None:
    console = Console(highlight=False)
    console.print(Text(f"\n{sheet.title}", style="bold"), soft_wrap=True)
    for block in sheet.blocks:
        table = Table(
            title=Text(block.heading),
            title_justify="left",
            box=box.SIMPLE_HEAD,
            collapse_padding=True,
            pad_edge=False,
        )
        for index, name in enumerate(block.columns):
            table.add_column(
                Text(name),
                justify="left" if index < block.text_columns else "right",
                overflow="fold",
            )
        for row in block.rows:
            table.add_row(*map(Text, row))
        # A file or a pipe has no edge to wrap at.
        (console if console.is_terminal else Console(width=400)).print(table)
    for note in sheet.notes:
        console.print(Text(f"- {note}"), soft_wrap=True)
