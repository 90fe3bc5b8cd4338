"""The whole graph of jobs: the runs, and the tables, figures and report that are made of them."""

from typing import Any

from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.feasibility import PlannedRow
from vitalflow.experiment.figures import figure_inputs
from vitalflow.experiment.fusion_plan import FusionPlan
from vitalflow.experiment.jobs import Job, Needs, rule
from vitalflow.experiment.paths import HIBA_FIGURES
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.tables import STUDIES, Row
from vitalflow.experiment.training_sets import DEFAULT_DETECTOR
from vitalflow.names import file_name

# Every result passes through one of these.
_WAIT_FOR_EXCLUSION_CHECKS = ("train", "windows")


class Plan(FusionPlan):
    @rule
    def check_exclusions(self, dataset: str, modality: str) -> Needs:
        sensed = self.sensed(dataset, modality, self.subjects(dataset, modality))
        return Needs(sensed, self.settings.max_excluded_share)

    def waits_for(self, job: Job) -> list[Job]:
        """Jobs that come first but cannot change this one's result."""
        if job.step == "prepare_video":
            has_video = not self.experiment.inventories[job.wildcards["dataset"]].only_maps
            needs_mesh = has_video and self.settings.video.tracker == "face-mesh"
            return [self.download_tracker()] if needs_mesh else []
        return self._exclusion_checks(job) if job.step in _WAIT_FOR_EXCLUSION_CHECKS else []

    def _exclusion_checks(self, job: Job) -> list[Job]:
        read = dict.fromkeys(
            (up.wildcards["dataset"], up.wildcards.get("camera", "mmwave"))
            for up in job.upstream
            if up.step.startswith("prepare")
        )
        return [self.check_exclusions(*names) for names in read]

    @rule
    def cost(self, method: str, variant: str, modality: str) -> Needs:
        recipe = load_recipes(method_files=self.settings.method_files)[method][variant]
        hardware = self.settings.compute.model_dump(exclude={"checkpoint_every_s", "warm_start"})
        return Needs((), [recipe.behaviour(), hardware], recipe.code_paths())

    @rule
    def table(self, table: str) -> Needs:
        experiment, declared = self.experiment, self.experiment.tables[table]
        shown: list[Any] = [declared, experiment.simulated, self.settings.simulation]
        if declared.kind == "datasets":
            return Needs([self.census(dataset) for dataset in experiment.inventories], shown)
        if declared.kind == "cost":
            wanted = experiment.wanted_rows(table, declared.rows)
            return Needs([self.cost(r.method, r.variant, r.modality) for r in wanted], declared)
        if declared.kind == "audit":
            return Needs(filter(None, (self.audited(table, row) for row in declared.rows)), shown)
        rows = planned_rows(experiment, table)
        shown += [rows, [experiment.recipe(r.declared.method, r.declared.variant) for r in rows]]
        shown += [len(inventory.problems) for inventory in experiment.inventories.values()]
        if declared.kind == "fusion":
            return Needs(self.fusions(table), shown)
        return Needs([job for row in rows for job in self.scores(table, row)], shown)

    @rule
    def figure(self, figure: str) -> Needs:
        inputs = figure_inputs(self, figure)
        jobs = [job for part in inputs.jobs.values() for job in part]
        return Needs(jobs, [inputs.missing, self.experiment.simulated])

    @rule
    def contact_sheet(self, dataset: str, camera: str, subject: str) -> Needs:
        return Needs([self.prepare(dataset, camera, self.subject_named(dataset, subject))])

    def subject_named(self, dataset: str, wildcard: str) -> str:
        """A subject's name may be any text, so a wildcard holds its `file_name`."""
        subjects = self.experiment.inventories[dataset].subjects
        return next(name for name in subjects if file_name(name) == wildcard)

    @rule
    def report(self) -> Needs:
        tables = [self.table(name) for name in self.reported_tables()]
        return Needs([*tables, *map(self.figure, self.reported_figures())], self.settings)

    def reported_tables(self) -> list[str]:
        return self.settings.report_tables or [*self.experiment.paper_tables, *self.studies()]

    def studies(self) -> list[str]:
        return [name for name in STUDIES if name in self.experiment.tables]

    def reported_figures(self) -> list[str]:
        """Those that have their data and show no face."""
        hiba = any(n.startswith("hiba_") and n not in STUDIES for n in self.reported_tables())
        names = ["figure2", *(HIBA_FIGURES if hiba else ())]
        return [name for name in names if not figure_inputs(self, name).missing]

    def contact_sheets(self) -> list[Job]:
        return [
            self.contact_sheet(dataset, camera, file_name(subject))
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
        source = self.experiment.source(row.train_set)
        # Whoever trains on the detector's labels also tests on them.
        detected = source and source.label_reference == DEFAULT_DETECTOR
        reference = DEFAULT_DETECTOR if detected else declared.reference
        shared = row.test_set, protocol, reference, run.method, run.variant, run.modality
        return [self.score(*shared, row.train_set, seed) for seed in row.seeds]
