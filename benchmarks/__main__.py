"""`python -m benchmarks [NAME...]`: one table of ratios, each measured within this run."""

import os
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

NAMES = ("video", "radar", "classical", "hiba", "planning")

if __name__ == "__main__":
    # Idle BLAS threads spin, which would count as CPU time. This must precede NumPy's import.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import pandas as pd

    from vitalflow.reporting.formats import show
    from vitalflow.reporting.sheet import Block, Sheet
    from vitalflow.scoring.files import write_frame

    rows = []
    for name in sys.argv[1:] or NAMES:
        print(f"Measuring {name}", file=sys.stderr)
        rows += import_module(f"benchmarks.{name}").measure()
    path = Path("results/benchmarks.parquet")
    write_frame(path, pd.DataFrame(map(asdict, rows)))
    cells = [[row.work, row.measure, f"{row.value:.4g}", row.goal] for row in rows]
    block = Block("", ["Work", "Measure", "Value", "Goal"], cells, text_columns=2)
    show(Sheet("Benchmarks", [block], [f"Also in {path}."]))
