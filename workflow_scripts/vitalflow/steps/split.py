"""Saves one seed's subject lists."""

from vitalflow.steps.job import Context, run
from vitalflow.storage import write_json


def split(context: Context, dataset: str, division: str, seed: int) -> None:
    parts = context.experiment.divide(dataset, division, seed)
    write_json(context.output, {part: [f"{dataset}/{s}" for s in parts[part]] for part in parts})


if __name__ == "__main__":
    run(split)
