"""A recording's contact signals from any reader, within the limits."""

from pathlib import Path

from vitalflow.datasets.labels import reported
from vitalflow.datasets.recording import Problem, Recording
from vitalflow.datasets.registry import reader
from vitalflow.limits import MAX_SIGNAL_S, check_duration
from vitalflow.names import Signal
from vitalflow.signals.series import Wave


def contact_signals(recording: Recording, problems: list[Problem]) -> dict[Signal, Wave]:
    signals = {}
    for signal, wave in reader(recording.dataset).read_signals(recording, problems).items():
        with reported(label_place(recording), problems):
            check_duration(f"{recording.name}'s {signal}", wave.end_s - wave.start_s, MAX_SIGNAL_S)
            signals[signal] = wave
    return signals


def label_place(recording: Recording) -> Path:
    """Where to send the user for a problem with a signal. A stated rate has no file."""
    return next((path.parent for path in recording.label_files.values()), Path(recording.name))
