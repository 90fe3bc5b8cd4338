"""The names and levels that a sheet's own columns take in scores and tables."""

import re
from unicodedata import normalize

from vitalflow.datasets.named_columns import column_name

# The columns of windows, scores and tables, which conditions stand beside.
TAKEN = {
    *("method", "variant", "modality", "train_set", "test_set", "protocol", "seed", "simulated"),
    *("subject", "recording", "start_s", "end_s", "task", "readout", "reference_source"),
    *("predicted_bpm", "reference_bpm", "baseline_bpm", "answered", "exclusion", "reason"),
    *("has_signal", "reference_wave", "snr_db", "wave_correlation", "confidence", "frequency"),
    *("row", "label", "metric", "value", "seed_sd", "ci_low", "ci_high", "published", "coverage"),
    *("seeds", "subjects", "windows_expected", "windows_scored", "windows_excluded", "note"),
    *("recordings_excluded", "p_value", "against", "diagnostic", "member", "self"),
}


def condition_name(text: str) -> str:
    name = column_name(text)
    return f"{name}_condition" if name in TAKEN else name


def level_name(text: str) -> str:
    """In a table, `all` stands for every level together. pandas saves 3 as 3.0."""
    level = re.sub(r"^([0-9]+)[.,]0$", r"\1", tidy_text(text)) or "unknown"
    return f"{level} (level)" if level.lower() == "all" else level


def tidy_text(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


class Spellings:
    """Texts that differ only in letter case or width are one, spelt as it first was."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], str] = {}

    def of(self, column: str, text: str) -> str:
        return self._first.setdefault((column, normalize("NFKC", text).casefold()), text)
