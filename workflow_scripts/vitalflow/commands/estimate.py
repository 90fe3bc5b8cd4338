"""`vitalflow estimate`: the Python API over many files, of which some may be bad."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.markup import escape

from vitalflow.commands.output import print_json, progress_bar, rate_text
from vitalflow.errors import UserError
from vitalflow.estimation.answers import no_answer
from vitalflow.estimation.estimator import Estimator
from vitalflow.estimation.files import Outputs
from vitalflow.estimation.results import Estimate
from vitalflow.estimation.sources import find_recordings
from vitalflow.estimation.wording import summary
from vitalflow.reporting.formats import show
from vitalflow.reporting.sheet import Block, Sheet


def estimate(
    estimator: Estimator,
    paths: Sequence[Path],
    paired_radar: Path | None,
    output: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    recordings = find_recordings(*paths)
    # The form of the output follows the arguments, not how much a folder happens to hold.
    alone = len(paths) == 1 and recordings == list(paths)
    if paired_radar and not alone:
        raise UserError("--paired-radar goes with one video")
    outputs = output and Outputs(output, recordings, overwrite)
    entries: list[dict[str, Any]] = []
    for path in recordings:
        try:
            found, error = _with_progress(estimator, path, paired_radar), None
            if outputs:
                outputs.write(found)
        except UserError as fault:
            if alone:
                raise
            error = str(fault)
            print(f"vitalflow: {error}", file=sys.stderr)
            found = no_answer(path, 0, error, 0)
        entries.append({"file": str(path), "error": error, **found.as_json()})
        if not as_json and not error:
            show(_sheet(found))
    failed = sum(entry["error"] is not None for entry in entries)
    if as_json:
        print_json(found.as_json() if alone else entries)
    elif output and failed < len(entries):
        print(f"\nWritten to {output}")
    if failed:
        raise UserError(f"{failed} of {len(entries)} recordings failed")


def _with_progress(estimator: Estimator, path: Path, paired_radar: Path | None) -> Estimate:
    with progress_bar() as bar:
        task = bar.add_task(escape(path.name))
        return estimator(
            path, paired_radar, lambda done, total: bar.update(task, completed=done, total=total)
        )


def _sheet(found: Estimate) -> Sheet:
    rows = [
        [
            f"{window.start_s:g}–{window.end_s:g}",
            rate_text(window.hr_bpm),
            "–" if window.confidence is None else f"{window.confidence:.2f}",
            rate_text(window.rr_bpm),
            window.reason or "",
        ]
        for window in found.windows
    ]
    notes = summary(found)
    if found.path.is_dir() and found.about:
        notes.append(f"Read at {found.about['source_rate_hz']:g} frames a second (--frame-rate)")
    columns = ["Seconds", "HR", "Confidence", "RR", "Declined"]
    title = f"{found.path}, by {found.method}" if found.method else str(found.path)
    return Sheet(title, [Block("", columns, rows, text_columns=1)] if rows else [], notes)
