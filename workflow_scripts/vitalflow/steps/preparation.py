"""A subject's folder of prepared recordings, whose status file also lists those that failed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from shutil import rmtree
from typing import Any

from vitalflow.datasets.recording import Recording
from vitalflow.errors import BadData
from vitalflow.experiment.recipes import Recipe
from vitalflow.names import Sensor, sensors_of
from vitalflow.prepared import Prepared
from vitalflow.steps.job import Context
from vitalflow.storage import FORMAT_VERSION, read_json, write_json

_STATUS = "status.json"


@dataclass(frozen=True)
class Entry:
    # Both carry their dataset: `physdrive/AFH1` and `physdrive/AFH1_AS`.
    subject_id: str
    recording_id: str
    recording: Recording
    prepared: Prepared | None
    # Why there is nothing prepared.
    exclusion: str

    def input_for(self, recipe: Recipe) -> Prepared | None:
        """The prepared recording, unless it is a ready-made STMap and the method needs more."""
        if (
            self.prepared
            and self.prepared.about.get("ready_made_stmap")
            and not recipe.takes_ready_made_maps
        ):
            return None
        return self.prepared


def prepare_subject(
    context: Context,
    dataset: str,
    subject: str,
    sensor: Sensor,
    prepare: Callable[[Any, Path], None],
) -> None:
    """Bad data becomes an exclusion. Any other error fails the job."""
    exclusions = {}
    for recording in context.experiment.batch_recordings(dataset, subject):
        if sensor in recording.sources:
            folder = context.output / recording.name
            folder.mkdir(parents=True, exist_ok=True)
            try:
                prepare(recording.sources[sensor], folder)
            except BadData as error:
                rmtree(folder, ignore_errors=True)
                exclusions[recording.name] = str(error)
                context.report(f"{recording.name} is excluded: {error}")
    stamp = {"format_version": FORMAT_VERSION, "fingerprint": context.fingerprint}
    write_json(context.output / _STATUS, stamp | {"exclusions": exclusions})


def entries(
    context: Context, dataset: str, modality: str, subjects: Iterable[str], stmap: str | None = None
) -> Iterator[Entry]:
    """Every recording of these subjects that has the modality, prepared or not."""
    plan, sensors = context.plan, sensors_of(modality)
    for subject in subjects:
        folders = [plan.prepare(dataset, sensor, subject).output for sensor in sensors]
        maps = (
            [plan.stmap(stmap, dataset, sensors[0], plan.batch(dataset, subject)).output]
            if stmap
            else []
        )
        exclusions: dict[str, str] = {}
        for folder in folders:
            exclusions |= read_json(folder / _STATUS)["exclusions"]
        for recording in context.experiment.recordings(dataset, subject):
            name, prepared = recording.name, None
            if not recording.sources.keys() >= set(sensors):
                continue
            if name not in exclusions:
                paired = Prepared(folders[1] / name) if len(folders) > 1 else None
                prepared = Prepared(folders[0] / name, [folder / name for folder in maps], paired)
            ids = f"{dataset}/{subject}", f"{dataset}/{name}"
            yield Entry(*ids, recording, prepared, exclusions.get(name, ""))
