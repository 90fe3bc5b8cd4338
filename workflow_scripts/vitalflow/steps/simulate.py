"""Writes one simulated subject in the dataset's own layout."""

from importlib import import_module

from vitalflow.experiment.inventory import SIMULATED_MARK
from vitalflow.simulation.roster import roster
from vitalflow.steps.job import Context, run
from vitalflow.storage import write_text


def simulate(context: Context, dataset: str, subject: str) -> None:
    settings = context.settings.simulation
    person = next(p for p in roster(dataset, settings.subject_count(dataset)) if p.name == subject)
    write_text(
        context.output / SIMULATED_MARK, "These files are simulated. No person was recorded.\n"
    )
    import_module(f"vitalflow.simulation.layouts.{dataset}").write(person, context.output, settings)


if __name__ == "__main__":
    run(simulate)
