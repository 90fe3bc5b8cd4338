"""The jobs that combine several sensors' rates."""

from vitalflow.experiment.feasibility import PlannedRow
from vitalflow.experiment.jobs import Job, Needs, rule
from vitalflow.experiment.rows import planned_rows
from vitalflow.experiment.run_plan import RunPlan


class FusionPlan(RunPlan):
    @rule
    def predict_validation(
        self, method: str, variant: str, modality: str, train_set: str, seed: int, test_set: str
    ) -> Needs:
        subjects = self.validating(modality, train_set, seed, test_set)
        return self.predicting(method, variant, modality, train_set, seed, test_set, subjects)

    @rule
    def fuse(self, table: str, seed: int) -> Needs:
        declared, members = self.experiment.tables[table], self.members(table)
        upstream = [self.split(declared.test_set, "split", seed), *self.fusion_windows(table)]
        runs = []
        for row in members.values():
            run = row.declared
            upstream += self.member_predictions(row, seed)
            outputs = self.experiment.recipe(run.method, run.variant).outputs
            runs.append(
                [run.method, run.variant, run.modality, run.readout, row.train_set, outputs]
            )
        simulated = self.experiment.inventories[declared.test_set].simulated
        return Needs(upstream, [list(members), runs, declared.tasks, simulated])

    def members(self, table: str) -> dict[int, PlannedRow]:
        """The rows of a fusion table that can be combined, by their place in it."""
        rows = planned_rows(self.experiment, table)
        return {place: row for place, row in enumerate(rows) if row.seeds}

    def fusions(self, table: str) -> list[Job]:
        seeds = next((row.seeds for row in self.members(table).values()), ())
        return [self.fuse(table, seed) for seed in seeds]

    def fusion_windows(self, table: str) -> list[Job]:
        """Each sensor's grid, all on one reference."""
        declared = self.experiment.tables[table]
        modalities = sorted({row.declared.modality for row in self.members(table).values()})
        mixed = declared.reference == "auto" and "mmwave" in modalities and len(modalities) > 1
        shared = self.experiment.protocol_name(declared), "pulse" if mixed else declared.reference
        return [self.windows(declared.test_set, modality, *shared) for modality in modalities]

    def member_predictions(self, row: PlannedRow, seed: int) -> list[Job]:
        """Those of its test and its validation subjects."""
        run = row.declared.method, row.declared.variant, row.declared.modality, row.train_set
        tested = self.predictions(*run, seed, row.test_set)
        if tested and tested.step == "predict":
            return [tested, self.predict_validation(*run, seed, row.test_set)]
        return [tested] if tested else []
