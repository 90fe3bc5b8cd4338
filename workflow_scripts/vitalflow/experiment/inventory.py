"""What each dataset holds, which is all that planning knows of the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from vitalflow.datasets.memo import remembering
from vitalflow.datasets.recording import Problem, Recording, StmapImage
from vitalflow.datasets.registry import reader, reader_path
from vitalflow.errors import UserError
from vitalflow.experiment.fingerprints import code_digest, content_digests, digest
from vitalflow.names import Sensor, file_name, medium_of, sensors_of
from vitalflow.simulation.roster import roster

# Left in each simulated subject's folder, so that a copy is never taken for real data.
SIMULATED_MARK = "SIMULATED.txt"
# With more subjects, as in SCAMPS, a job for each would spend longer starting than working.
_CROWD = 256
_RECORDINGS = TypeAdapter(list[Recording])


@dataclass(frozen=True)
class Subject:
    strata: tuple[str, ...]
    # Digests of the raw content. They and the recordings are empty until a subject is simulated.
    sensors: dict[Sensor, str]
    # By medium.
    labels: dict[str, str] = field(default_factory=dict)
    # Every job loads the inventory, but few read more than one subject's recordings.
    recordings_json: str = "[]"

    @cached_property
    def recordings(self) -> list[Recording]:
        return _RECORDINGS.validate_json(self.recordings_json)


@dataclass(frozen=True)
class Inventory:
    subjects: dict[str, Subject]
    problems: list[Problem]
    simulated: bool

    def subjects_with(self, modality: str) -> list[str]:
        sensors = set(sensors_of(modality))
        return [name for name, held in self.subjects.items() if held.sensors.keys() >= sensors]

    @cached_property
    def batch_of(self) -> dict[str, str]:
        """The name of the jobs that prepare each subject: usually its own."""
        crowded = sum(bool(held.labels) for held in self.subjects.values()) > _CROWD
        safe = {name: file_name(name) for name in self.subjects}
        return {name: f"{own[:-2]}xx" if crowded else own for name, own in safe.items()}

    def members(self, batch: str) -> list[str]:
        return self._members[batch]

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members: dict[str, list[str]] = {}
        for name, batch in self.batch_of.items():
            members.setdefault(batch, []).append(name)
        return members

    @cached_property
    def only_maps(self) -> bool:
        """Its colour recordings are all ready-made STMaps."""
        sources = (r.sources.get("rgb") for s in self.subjects.values() for r in s.recordings)
        return {type(source) for source in sources if source} == {StmapImage}


def simulated_inventory(dataset: str, subjects: int) -> Inventory:
    people = sorted(roster(dataset, subjects), key=lambda person: person.name)
    entries = {p.name: Subject(p.strata, dict.fromkeys(p.sensors, "")) for p in people}
    return Inventory(entries, problems=[], simulated=True)


def scanned_inventory(dataset: str, roots: Sequence[Path], hash_cache: Path) -> Inventory:
    module = reader(dataset)
    memo = hash_cache.with_name(f"scan-{dataset}.json")
    with remembering(memo, code_digest(reader_path(dataset))):
        scan = module.scan(roots)
    if not scan.recordings:
        reasons = "".join(f"\n  {p.path}: {p.reason}" for p in scan.problems[:5])
        raise UserError(f"datasets.{dataset}: no recording found{reasons}")
    paths = list(_paths_in([(r.sources, r.label_files) for r in scan.recordings]))
    contents = content_digests(paths, hash_cache)
    by_subject: dict[str, list[Recording]] = {}
    for recording in sorted(scan.recordings, key=lambda r: (r.subject, r.name)):
        by_subject.setdefault(recording.subject, []).append(recording)
    subjects = {name: _subject(own, module.STRATA, contents) for name, own in by_subject.items()}
    # The mark lies in the subject's folder, so one file of each subject is enough to find it.
    samples = [next(_paths_in(own[0].sources)) for own in by_subject.values()]
    folders = {folder for path in samples for folder in path.parents}
    simulated = any((folder / SIMULATED_MARK).exists() for folder in folders)
    return Inventory(subjects, scan.problems, simulated)


def _subject(own: list[Recording], strata: Sequence[str], contents: dict[Path, str]) -> Subject:
    sources: dict[Sensor, dict[str, Any]] = {}
    labels: dict[str, dict[str, Any]] = {}
    for recording in own:
        described = _by_content(recording.sources, contents)
        for sensor in recording.sources:
            sources.setdefault(sensor, {})[recording.name] = described[sensor]
            # Labels take their clock from the sensors' files.
            files = [
                _by_content(recording.label_files, contents),
                described,
                recording.label_values,
            ]
            labels.setdefault(medium_of(sensor), {})[recording.name] = files
    return Subject(
        strata=tuple(own[0].conditions.get(name, "") for name in strata),
        sensors={sensor: digest(described) for sensor, described in sources.items()},
        labels={medium: digest(files) for medium, files in labels.items()},
        recordings_json=_RECORDINGS.dump_json(own).decode(),
    )


def _parts(value: Any) -> dict[Any, Any] | None:
    if is_dataclass(value):
        return {part.name: getattr(value, part.name) for part in fields(value)}
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else None


def _paths_in(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
        return
    for part in (_parts(value) or {}).values():
        yield from _paths_in(part)


def _by_content(value: Any, contents: dict[Path, str]) -> Any:
    """The value with each path replaced by its content's digest, so that datasets can move."""
    if isinstance(value, Path):
        return contents[value]
    parts = _parts(value)
    return value if parts is None else {k: _by_content(v, contents) for k, v in parts.items()}
