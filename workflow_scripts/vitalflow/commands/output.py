"""Printing that the commands share. Results go to standard output, progress to standard error."""

import json
from typing import Any

from rich.console import Console
from rich.progress import Progress


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def rate_text(bpm: float | None) -> str:
    return "–" if bpm is None else f"{bpm:.1f}"
