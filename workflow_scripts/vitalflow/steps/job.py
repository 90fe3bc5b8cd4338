"""How every step starts.

python -m vitalflow.steps.STEP SNAPSHOT FINGERPRINT WILDCARD=VALUE...
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vitalflow.errors import UserError
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.settings import Settings
from vitalflow.storage import write_text


@dataclass(frozen=True)
class Context:
    plan: Plan
    output: Path
    fingerprint: str
    label: str

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiment

    @property
    def settings(self) -> Settings:
        return self.plan.settings

    def report(self, text: str) -> None:
        print(f"{self.label}: {text}", file=sys.stderr, flush=True)


def run(step: Callable[..., None]) -> None:
    """Call the step, whose name is its rule's, with a `Context` and the wildcards."""
    snapshot, fingerprint, *pairs = sys.argv[1:]
    plan = Plan(Experiment.from_snapshot(Path(snapshot)))
    wildcards = dict(pair.split("=", 1) for pair in pairs)
    job = plan.job(step.__name__, wildcards)
    context = Context(plan, job.output, fingerprint, " ".join([job.step, *wildcards.values()]))
    try:
        step(context, **job.wildcards)
    except UserError as error:
        sys.exit(f"vitalflow: {context.label}: {error}")
    write_text(plan.experiment.paths.record(job.output), fingerprint)
