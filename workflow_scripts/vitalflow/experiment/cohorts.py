"""Whom each run learns from, validates on and is tested on."""

from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.splits import labelled_subjects


class Cohorts:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.settings = experiment.settings

    def subjects(self, dataset: str, modality: str, among: list[str] | None = None) -> list[str]:
        having = self.experiment.inventories[dataset].subjects_with(modality)
        return having if among is None else sorted(set(having).intersection(among))

    def tested(self, modality: str, train_set: str, seed: int, test_set: str) -> list[str]:
        """Everyone, unless the test set is also trained on."""
        split = self.experiment.splits(train_set, seed).get(test_set)
        return self.subjects(test_set, modality, split["test"] if split else None)

    def validating(self, modality: str, train_set: str, seed: int, dataset: str) -> list[str]:
        split = self.experiment.splits(train_set, seed)[dataset]
        return self.subjects(dataset, modality, split["val"])

    def taught(self, dataset: str, modality: str, train_set: str, seed: int) -> list[str]:
        """The subjects whose clips a run learns from."""
        source = self.settings.training_set(train_set)
        if "window_split" in source.shortcuts:
            return self.subjects(dataset, modality)
        split = self.experiment.divide(dataset, source.division, seed)
        subjects = self.subjects(dataset, modality, split["train"])
        if source.labelled_share is None:
            return subjects
        held = self.experiment.inventories[dataset].subjects
        strata = {name: held[name].strata for name in subjects}
        return labelled_subjects(strata, source.labelled_share, seed, self.settings.split_seed)
