"""The jobs from raw files to scores. A rule is a method, and its arguments are the wildcards."""

from functools import cache
from typing import Any

from vitalflow.datasets.registry import reader_path
from vitalflow.experiment.cohorts import Cohorts
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.inventory import Subject
from vitalflow.experiment.jobs import Job, Needs, rule
from vitalflow.experiment.recipes import Recipe
from vitalflow.names import medium_of, sensors_of


class RunPlan(Cohorts):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.jobs: dict[tuple[object, ...], Job] = {}
        self._conditions = cache(self._conditions_digest)

    def job(self, step: str, wildcards: dict[str, str]) -> Job:
        typed = {name: int(text) if name == "seed" else text for name, text in wildcards.items()}
        job: Job = getattr(self, step)(**typed)
        return job

    @rule
    def simulate(self, dataset: str, subject: str) -> Needs:
        # More people or datasets leave those already written as they are.
        others = {"datasets", "subjects", "subjects_of"}
        settings = self.settings.simulation.model_dump(exclude=others)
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
        labels = [held.labels.get(medium) for held in self._held(dataset, subject)]
        return Needs(self._simulated(dataset, subject), labels, (reader_path(dataset),))

    @rule
    def split(self, dataset: str, division: str, seed: int) -> Needs:
        return Needs(settings=self.experiment.divide(dataset, division, seed))

    @rule
    def download(self) -> Needs:
        own = self.settings.imagenet_file
        return Needs(settings=own and self.experiment.file_digests[own])

    @rule
    def download_tracker(self) -> Needs:
        return Needs()

    @rule
    def import_weights(self, weights: str) -> Needs:
        entry = self.settings.weights[weights]
        recipe = self.experiment.recipe(entry.method, entry.variant)
        stated = entry.model_dump() | {"path": self.experiment.file_digests[entry.path]}
        return Needs((), [stated, recipe.behaviour()], recipe.code_paths())

    @rule
    def train(self, method: str, variant: str, modality: str, train_set: str, seed: int) -> Needs:
        source = self.settings.training_set(train_set)
        declared = self.experiment.recipe(method, variant)
        recipe = source.adapt(declared)
        assert recipe.training
        upstream = self._splits(train_set, seed)
        # The declared training sets the budget.
        settings: list[Any] = [recipe.behaviour(), declared.training, source]
        settings.append(self.settings.compute.precision)
        for dataset, split in self.experiment.splits(train_set, seed).items():
            taught = self.taught(dataset, modality, train_set, seed)
            subjects = self.subjects(dataset, modality, [*split["train"], *taught, *split["val"]])
            upstream += self.sensed(dataset, modality, subjects, recipe)
            if recipe.training.labels:
                labelled = self.subjects(dataset, modality, [*taught, *split["val"]])
                upstream += self.references(dataset, modality, labelled)
            if source.where or source.without or source.curriculum:
                settings.append(self._conditions(dataset))
            if source.labelled_share:
                settings.append(taught)
        if "window_split" in source.shortcuts:
            settings.append(recipe.prediction)
        if source.pretrained_on:
            upstream.append(self.train(method, variant, modality, source.pretrained_on, seed))
        if start := recipe.training.start_from:
            upstream.append(self.download() if start == "imagenet" else self.import_weights(start))
        return Needs(upstream, settings, recipe.code_paths())

    @rule
    def predict(
        self, method: str, variant: str, modality: str, train_set: str, seed: int, test_set: str
    ) -> Needs:
        subjects = self.tested(modality, train_set, seed, test_set)
        return self.predicting(method, variant, modality, train_set, seed, test_set, subjects)

    @rule
    def embed(
        self, method: str, variant: str, modality: str, train_set: str, seed: int, test_set: str
    ) -> Needs:
        needs = self.predict(method, variant, modality, train_set, seed, test_set).needs
        subjects = self.tested(modality, train_set, seed, test_set)
        references = self.references(test_set, modality, subjects)
        return Needs([*needs.upstream, *references], needs.settings)

    @rule
    def apply(self, method: str, variant: str, modality: str, test_set: str) -> Needs:
        recipe = self.experiment.recipe(method, variant)
        sensed = self.sensed(test_set, modality, self.subjects(test_set, modality), recipe)
        return Needs(sensed, recipe.behaviour(), recipe.code_paths())

    @rule
    def windows(self, dataset: str, modality: str, protocol: str, reference: str) -> Needs:
        subjects = self.subjects(dataset, modality)
        references = self.references(dataset, modality, subjects)
        settings = [self.settings.protocols[protocol], self._conditions(dataset)]
        return Needs([*self.sensed(dataset, modality, subjects), *references], settings)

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
        if source := self.experiment.source(train_set):
            upstream += self._splits(train_set, seed)
            upstream += [
                self.windows(d, modality, protocol, source.label_reference) for d in source.datasets
            ]
        if predictions := self.predictions(method, variant, modality, train_set, seed, test_set):
            upstream.append(predictions)
        outputs = self.experiment.recipe(method, variant).outputs
        return Needs(upstream, [source, outputs, self.experiment.inventories[test_set].simulated])

    @rule
    def audit(self, dataset: str, protocol: str, audit: str) -> Needs:
        return self._reading_all(dataset, self.settings.protocols[protocol])

    @rule
    def census(self, dataset: str) -> Needs:
        return self._reading_all(dataset, None)

    def prepare(self, dataset: str, sensor: str, subject: str) -> Job:
        batch = self.batch(dataset, subject)
        if sensor == "mmwave":
            return self.prepare_radar(dataset, batch)
        return self.prepare_video(dataset, sensor, batch)

    def batch(self, dataset: str, subject: str) -> str:
        """The `subject` wildcard of the jobs that prepare this subject."""
        return self.experiment.inventories[dataset].batch_of[subject]

    def sensed(
        self, dataset: str, modality: str, subjects: list[str], recipe: Recipe | None = None
    ) -> list[Job]:
        sensors = sensors_of(modality)
        jobs = [self.prepare(dataset, sensor, name) for name in subjects for sensor in sensors]
        if recipe and recipe.stmap:
            jobs += [
                self.stmap(recipe.stmap, dataset, sensors[0], self.batch(dataset, name))
                for name in subjects
            ]
        return jobs

    def references(self, dataset: str, modality: str, subjects: list[str]) -> list[Job]:
        return [
            self.reference(dataset, medium_of(modality), self.batch(dataset, name))
            for name in subjects
        ]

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

    def predicting(
        self,
        method: str,
        variant: str,
        modality: str,
        train_set: str,
        seed: int,
        test_set: str,
        subjects: list[str],
    ) -> Needs:
        recipe = self.experiment.recipe(method, variant)
        model = self.model(method, variant, modality, train_set, seed)
        settings = [recipe.prediction, self.settings.compute.precision]
        return Needs([model, *self.sensed(test_set, modality, subjects, recipe)], settings)

    def _held(self, dataset: str, batch: str) -> list[Subject]:
        inventory = self.experiment.inventories[dataset]
        return [inventory.subjects[name] for name in inventory.members(batch)]

    def _splits(self, train_set: str, seed: int) -> list[Job]:
        source = self.settings.training_set(train_set)
        return [self.split(dataset, source.division, seed) for dataset in source.datasets]

    def _simulated(self, dataset: str, subject: str) -> list[Job]:
        simulated = dataset in self.settings.simulation.datasets
        return [self.simulate(dataset, subject)] if simulated else []

    def _reading(self, dataset: str, subject: str, settings: Any, sensor: Any) -> Needs:
        simulated = self._simulated(dataset, subject)
        content = [held.sensors.get(sensor) for held in self._held(dataset, subject)]
        # What a reader finds in real data is in `content`; simulated data is scanned by the job.
        return Needs(simulated, [settings, content], (reader_path(dataset),) if simulated else ())

    def _reading_all(self, dataset: str, settings: Any) -> Needs:
        subjects = self.experiment.inventories[dataset].subjects
        simulated = [job for name in subjects for job in self._simulated(dataset, name)]
        content = [subject.labels for subject in subjects.values()]
        described = [settings, content, self._conditions(dataset)]
        return Needs(simulated, described, (reader_path(dataset),))

    def _conditions_digest(self, dataset: str) -> str:
        subjects = self.experiment.inventories[dataset].subjects.values()
        return digest([(r.conditions, r.approximate) for s in subjects for r in s.recordings])
