"""What one recording really holds: readable sensors, their length, and its contact signals."""

from dataclasses import dataclass

from vitalflow.datasets.contact import contact_signals
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.faults import Inaccessible
from vitalflow.datasets.recording import Problem, RadarCapture, Recording, Source
from vitalflow.errors import BadData, UserError
from vitalflow.names import Sensor, Signal
from vitalflow.signals.series import Wave


@dataclass(frozen=True)
class Survey:
    recording: Recording
    durations_s: dict[Sensor, float]
    signals: dict[Signal, Wave]
    problems: list[Problem]

    @property
    def duration_s(self) -> float:
        return max(self.durations_s.values(), default=0.0)


def survey(recording: Recording) -> Survey:
    """Nothing is stored from it, so a file that cannot be opened is only another problem."""
    durations_s, problems = {}, []
    for sensor, source in recording.sources.items():
        try:
            durations_s[sensor] = duration_s(source)
        except (BadData, Inaccessible) as error:
            problems.append(_problem(source, error))
    try:
        signals = contact_signals(recording, problems)
    except Inaccessible as error:
        signals = {}
        problems.append(Problem(error.path, error.reason))
    return Survey(recording, durations_s, signals, problems)


def _problem(source: Source, error: UserError) -> Problem:
    path = source.parts[0] if isinstance(source, RadarCapture) else source.path
    return Problem(path, str(error).replace(str(path), path.name))
