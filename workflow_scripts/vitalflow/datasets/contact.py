"""A recording's contact signals from any reader, within the limits."""

from vitalflow.datasets.labels import reported
from vitalflow.datasets.recording import Problem, Recording
from vitalflow.datasets.registry import reader
from vitalflow.limits import MAX_SIGNAL_S, check_duration
from vitalflow.names import Signal
from vitalflow.signals.series import Wave


def contact_signals(recording: Recording, problems: list[Problem]) -> dict[Signal, Wave]:
    signals = {}
    for signal, wave in reader(recording.dataset).read_signals(recording, problems).items():
        with reported(next(iter(recording.label_files.values())).parent, problems):
            check_duration(f"{recording.name}'s {signal}", wave.end_s - wave.start_s, MAX_SIGNAL_S)
            signals[signal] = wave
    return signals
