"""The graph of jobs. Each public method is a rule, and its arguments are the rule's wildcards."""

from functools import cache
from typing import Any

from vitalflow.datasets.registry import reader_path
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.jobs import Job, Needs, rule
from vitalflow.experiment.recipes import Recipe
from vitalflow.experiment.rows import PlannedRow, planned_rows
from vitalflow.experiment.tables import Row
from vitalflow.names import SENSORS, medium_of, sensors_of


class Plan:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.settings = experiment.settings
        self.jobs: dict[tuple[object, ...], Job] = {}
        self._split = cache(experiment.split)

    def job(self, step: str, wildcards: dict[str, str]) -> Job:
        typed = {name: int(text) if name == "seed" else text for name, text in wildcards.items()}
        job: Job = getattr(self, step)(**typed)
        return job

    @rule
    def simulate(self, dataset: str, subject: str) -> Needs:
        # More people or datasets leave those already written as they are.
        settings = self.settings.simulation.model_dump(
            exclude={"datasets", "subjects", "subjects_of"}
        )
        return Needs(settings=settings, code=(f"vitalflow.simulation.layouts.{dataset}",))

    @rule
    def prepare_video(self, dataset: str, camera: str, subject: str) -> Needs:
        return self._reading(dataset, subject, self.settings.video, camera)

    @rule
    def prepare_radar(self, dataset: str, subject: str) -> Needs:
        radar = self.settings.radar
        config = radar.config and self.experiment.file_digests[radar.config]
        return self._reading(dataset, subject, radar.model_dump() | {"config": config}, "mmwave")

    @rule
    def stmap(self, stmap: str, dataset: str, camera: str, subject: str) -> Needs:
        return Needs([self.prepare_video(dataset, camera, subject)])

    @rule
    def reference(self, dataset: str, medium: str, subject: str) -> Needs:
        labels = self.experiment.inventories[dataset].subjects[subject].labels.get(medium)
        return Needs(self._simulated(dataset, subject), labels, (reader_path(dataset),))

    @rule
    def split(self, dataset: str, seed: int) -> Needs:
        return Needs(settings=self._split(dataset, seed))

    @rule
    def download(self) -> Needs:
        own = self.settings.imagenet_file
        return Needs(settings=own and self.experiment.file_digests[own])

    @rule
    def import_weights(self, weights: str) -> Needs:
        entry = self.settings.weights[weights]
        recipe = self.experiment.recipe(entry.method, entry.variant)
        stated = entry.model_dump() | {"path": self.experiment.file_digests[entry.path]}
        return Needs((), [stated, _behaviour(recipe)], _code(recipe))

    @rule
    def train(self, method: str, variant: str, modality: str, train_set: str, seed: int) -> Needs:
        recipe, source = (
            self.experiment.recipe(method, variant),
            self.settings.training_set(train_set),
        )
        assert recipe.training
        split = self._split(source.dataset, seed)
        subjects = self.subjects(source.dataset, modality, [*split["train"], *split["val"]])
        upstream = [
            self.split(source.dataset, seed),
            *self._sensed(source.dataset, modality, subjects, recipe),
        ]
        if recipe.training.labels:
            upstream += self.references(source.dataset, modality, subjects)
        if start := recipe.training.start_from:
            upstream.append(self.download() if start == "imagenet" else self.import_weights(start))
        conditions = source.where and self._conditions(source.dataset, subjects)
        settings = [_behaviour(recipe), source, conditions, self.settings.compute.precision]
        return Needs(upstream, settings, _code(recipe))

    @rule
    def predict(
        self, method: str, variant: str, modality: str, train_set: str, seed: int, test_set: str
    ) -> Needs:
        recipe = self.experiment.recipe(method, variant)
        subjects = self.tested(modality, train_set, seed, test_set)
        model = self.model(method, variant, modality, train_set, seed)
        settings = [recipe.prediction, self.settings.compute.precision]
        return Needs([model, *self._sensed(test_set, modality, subjects, recipe)], settings)

    @rule
    def apply(self, method: str, variant: str, modality: str, test_set: str) -> Needs:
        recipe = self.experiment.recipe(method, variant)
        sensed = self._sensed(test_set, modality, self.subjects(test_set, modality), recipe)
        return Needs(sensed, _behaviour(recipe), _code(recipe))

    @rule
    def windows(self, dataset: str, modality: str, protocol: str, reference: str) -> Needs:
        subjects = self.subjects(dataset, modality)
        references = self.references(dataset, modality, subjects)
        settings = [self.settings.protocols[protocol], self._conditions(dataset, subjects)]
        return Needs([*self._sensed(dataset, modality, subjects), *references], settings)

    @rule
    def score(
        self,
        test_set: str,
        protocol: str,
        reference: str,
        method: str,
        variant: str,
        modality: str,
        train_set: str,
        seed: int,
    ) -> Needs:
        upstream = [self.windows(test_set, modality, protocol, reference)]
        source = None
        if self.experiment.source_of(train_set):
            source = self.settings.training_set(train_set)
            upstream += [
                self.split(source.dataset, seed),
                self.windows(source.dataset, modality, protocol, source.reference),
            ]
        if predictions := self.predictions(method, variant, modality, train_set, seed, test_set):
            upstream.append(predictions)
        return Needs(upstream, [source, self.experiment.recipe(method, variant).outputs])

    @rule
    def audit(self, dataset: str, protocol: str, audit: str) -> Needs:
        return self._whole(dataset, self.settings.protocols[protocol])

    @rule
    def census(self, dataset: str) -> Needs:
        return self._whole(dataset, None)

    @rule
    def cost(self, method: str, variant: str, modality: str) -> Needs:
        recipe = load_recipes()[method][variant]
        return Needs((), [_behaviour(recipe), self.settings.compute], _code(recipe))

    @rule
    def table(self, table: str) -> Needs:
        experiment, declared = self.experiment, self.experiment.tables[table]
        shown: list[Any] = [declared, experiment.simulated, self.settings.simulation]
        if declared.kind == "datasets":
            return Needs([self.census(dataset) for dataset in experiment.inventories], shown)
        if declared.kind == "cost":
            wanted = experiment.wanted_rows(table, declared.rows)
            return Needs(
                [self.cost(row.method, row.variant, row.modality) for row in wanted], declared
            )
        if declared.kind == "audit":
            return Needs(filter(None, (self.audited(table, row) for row in declared.rows)), shown)
        rows = planned_rows(experiment, table)
        shown += [rows, [experiment.recipe(r.declared.method, r.declared.variant) for r in rows]]
        shown += [len(inventory.problems) for inventory in experiment.inventories.values()]
        return Needs([job for row in rows for job in self.scores(table, row)], shown)

    @rule
    def figure(self, figure: str) -> Needs:
        """Both figures are of PhysDrive, and say so if it is not there."""
        if "physdrive" not in self.experiment.inventories:
            return Needs()
        if figure == "figure2":
            jobs = [
                j
                for m in SENSORS
                for j in self.references("physdrive", m, self.subjects("physdrive", m))
            ]
            return Needs(jobs, self.experiment.simulated)
        return Needs(
            self._sensed("physdrive", "rgb", self.pictured_subjects()), self.experiment.simulated
        )

    @rule
    def contact_sheet(self, dataset: str, camera: str, subject: str) -> Needs:
        return Needs([self.prepare_video(dataset, camera, subject)])

    @rule
    def report(self) -> Needs:
        tables = [self.table(name) for name in self.reported_tables()]
        return Needs([*tables, self.figure("figure2")], self.settings)

    def pictured_subjects(self) -> list[str]:
        """Whose face Figure 3 shows: the one driver who agreed to publication, if present."""
        filmed = self.subjects("physdrive", "rgb")
        return ["AMH1"] if "AMH1" in filmed else filmed[:1]

    def reported_tables(self) -> list[str]:
        return self.settings.report_tables or self.experiment.paper_tables

    def contact_sheets(self) -> list[Job]:
        return [
            self.contact_sheet(dataset, camera, subject)
            for dataset in self.experiment.inventories
            for camera in ("rgb", "nir")
            for subject in self.subjects(dataset, camera)
        ]

    def audited(self, table: str, row: Row) -> Job | None:
        declared = self.experiment.tables[table]
        dataset = row.test_set or declared.test_set
        if dataset not in self.experiment.inventories:
            return None
        return self.audit(dataset, self.experiment.protocol_name(declared), row.method)

    def scores(self, table: str, row: PlannedRow) -> list[Job]:
        declared, run = self.experiment.tables[table], row.declared
        protocol = self.experiment.protocol_name(declared)
        shared = row.test_set, protocol, declared.reference, run.method, run.variant, run.modality
        return [self.score(*shared, row.train_set, seed) for seed in row.seeds]

    def prepare(self, dataset: str, sensor: str, subject: str) -> Job:
        if sensor == "mmwave":
            return self.prepare_radar(dataset, subject)
        return self.prepare_video(dataset, sensor, subject)

    def references(self, dataset: str, modality: str, subjects: list[str]) -> list[Job]:
        return [self.reference(dataset, medium_of(modality), subject) for subject in subjects]

    def model(self, method: str, variant: str, modality: str, train_set: str, seed: int) -> Job:
        if train_set in self.settings.weights:
            return self.import_weights(train_set)
        return self.train(method, variant, modality, train_set, seed)

    def predictions(
        self, method: str, variant: str, modality: str, train_set: str, seed: int, test_set: str
    ) -> Job | None:
        recipe = self.experiment.recipe(method, variant)
        if recipe.training:
            return self.predict(method, variant, modality, train_set, seed, test_set)
        return self.apply(method, variant, modality, test_set) if recipe.model else None

    def subjects(self, dataset: str, modality: str, among: list[str] | None = None) -> list[str]:
        having = self.experiment.inventories[dataset].subjects_with(sensors_of(modality))
        return having if among is None else sorted(set(having).intersection(among))

    def tested(self, modality: str, train_set: str, seed: int, test_set: str) -> list[str]:
        intra = self.experiment.is_intra(train_set, test_set)
        return self.subjects(
            test_set, modality, self._split(test_set, seed)["test"] if intra else None
        )

    def _sensed(
        self, dataset: str, modality: str, subjects: list[str], recipe: Recipe | None = None
    ) -> list[Job]:
        sensors = sensors_of(modality)
        jobs = [self.prepare(dataset, sensor, name) for name in subjects for sensor in sensors]
        if recipe and recipe.stmap:
            jobs += [self.stmap(recipe.stmap, dataset, sensors[0], name) for name in subjects]
        return jobs

    def _simulated(self, dataset: str, subject: str) -> list[Job]:
        simulated = dataset in self.settings.simulation.datasets
        return [self.simulate(dataset, subject)] if simulated else []

    def _reading(self, dataset: str, subject: str, settings: Any, sensor: Any) -> Needs:
        simulated = self._simulated(dataset, subject)
        content = self.experiment.inventories[dataset].subjects[subject].sensors[sensor]
        # What a reader finds in real data is in `content`; simulated data is scanned by the job.
        return Needs(simulated, [settings, content], (reader_path(dataset),) if simulated else ())

    def _whole(self, dataset: str, settings: Any) -> Needs:
        """For a job that reads every subject's files itself."""
        subjects = self.experiment.inventories[dataset].subjects
        simulated = [job for name in subjects for job in self._simulated(dataset, name)]
        content = [subject.labels for subject in subjects.values()]
        described = [settings, content, self._conditions(dataset, list(subjects))]
        return Needs(simulated, described, (reader_path(dataset),))

    def _conditions(self, dataset: str, subjects: list[str]) -> str:
        entries = self.experiment.inventories[dataset].subjects
        return digest(
            [(r.conditions, r.approximate) for s in subjects for r in entries[s].recordings]
        )


def _behaviour(recipe: Recipe) -> dict[str, Any]:
    """The parts of a recipe that bear on a trained model or a classical method's output."""
    return recipe.model_dump(
        include={"model", "stmap", "input", "objective", "training", "outputs"}
    )


def _code(recipe: Recipe) -> tuple[str, ...]:
    return tuple(part.code for part in (recipe.model, recipe.input, recipe.objective) if part)
