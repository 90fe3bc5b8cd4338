import csv
import shutil
import subprocess

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from vitalflow.reporting.formats import latex, markdown, show, write_csv
from vitalflow.reporting.page import Section, render
from vitalflow.reporting.sheet import Block, Sheet

AWKWARD = r"[a](b) <b>50% & $x_1$ | *y* _z_ \input{no} #1 ~^ [red] 数据"
BLOCK = Block(AWKWARD, ["Method", "MAE"], [["POS", "1.00 ± 0.10 [0.80, 1.20]"], [AWKWARD, "–"]], 1)
SHEET = Sheet(AWKWARD, [BLOCK], [AWKWARD, "128×128, [1]"])


def test_markdown_shows_text_as_it_was_written():
    tokens = MarkdownIt().enable("table").parse(markdown(SHEET))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert ["".join(child.content for child in children) for children in inline].count(AWKWARD) == 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(
        f"{start}\n{latex(SHEET)}\\end{{document}}", encoding="utf-8"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    )
    assert result.returncode == 0, result.stdout


def test_latex_runs_no_command_from_the_text():
    assert r"\input" not in latex(SHEET)
    assert r"50\% \& \$x\_1\$" in latex(SHEET)


def test_the_terminal_takes_no_text_for_markup(capsys):
    show(SHEET)
    assert capsys.readouterr().out.count(AWKWARD) == 4


def test_the_report_escapes_text():
    page = render(
        AWKWARD,
        AWKWARD,
        AWKWARD,
        [Section("a", AWKWARD, AWKWARD, AWKWARD, [BLOCK], notes=[AWKWARD], code=AWKWARD)],
    )
    assert "<b>" not in page
    assert "&lt;b&gt;50% &amp;" in page


def test_csv_defuses_formulas_and_leaves_numbers(tmp_path):
    write_csv(tmp_path / "a.csv", pd.DataFrame({"label": ["=1+1", "a,b"], "value": [-1.5, None]}))
    with (tmp_path / "a.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [["label", "value"], ["'=1+1", "-1.5"], ["a,b", ""]]
