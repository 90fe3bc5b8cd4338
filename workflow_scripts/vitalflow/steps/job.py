"""How every step starts.

python -m vitalflow.steps.STEP SNAPSHOT FINGERPRINT INPUTS_FINGERPRINTS WILDCARD=VALUE...
"""

import errno
import os
import resource
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from vitalflow.errors import UserError
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.fingerprints import digest
from vitalflow.experiment.freshness import FORCED_VARIABLE, made_by
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.paths import CARD_LOCKS, FOLDER_STEPS
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.resources import uses_gpu
from vitalflow.experiment.settings import Settings
from vitalflow.locks import hold
from vitalflow.storage import atomic_path, remove, remove_partials, write_json


@dataclass(frozen=True)
class Context:
    plan: Plan
    output: Path
    # For state that should outlive a failed attempt. It is deleted once the job is done.
    unfinished: Path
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


@cache
def load_plan(snapshot: str) -> Plan:
    """A snapshot never changes, so the warm server can load it once for all its jobs."""
    return Plan(Experiment.from_snapshot(Path(snapshot)))


def run(step: Callable[..., None]) -> None:
    """Call the step, whose name is its rule's, with a `Context` and the wildcards."""
    snapshot, fingerprint, expected_inputs, *pairs = sys.argv[1:]
    plan = load_plan(snapshot)
    wildcards = dict(pair.split("=", 1) for pair in pairs)
    job, paths = plan.job(step.__name__, wildcards), plan.experiment.paths
    label = " ".join([job.step, *wildcards.values()])
    context = Context(plan, job.output, paths.unfinished(job.output), fingerprint, label)
    try:
        # A job outlives a run that is killed alone, so the next run's copy may find it at work.
        with hold(paths.lock(job.output), wait=True) or nullcontext():
            if made_by(job, paths) == fingerprint and FORCED_VARIABLE not in os.environ:
                return
            if digest([made_by(up, paths) for up in job.upstream]) != expected_inputs:
                raise UserError("an input is missing or out of date; run the workflow again")
            _work(step, job, context)
    except UserError as error:
        sys.exit(f"vitalflow: {label}: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(f"vitalflow: {label}: the disk is full; make room and run the same command again")


def _work(step: Callable[..., None], job: Job, context: Context) -> None:
    record = context.experiment.paths.record(job.output)
    remove(record)
    for path in (job.output, context.unfinished):
        remove_partials(path)
    with ExitStack() as stack:
        if uses_gpu(job.step, context.settings.compute):
            from vitalflow.training.cards import claim_card

            stack.enter_context(claim_card(CARD_LOCKS) or nullcontext())
        if job.step in FOLDER_STEPS:
            remove(job.output)
            context = replace(context, output=stack.enter_context(atomic_path(job.output)))
        started_s = time.perf_counter()
        step(context, **job.wildcards)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    spent = {
        "wall_s": round(time.perf_counter() - started_s, 2),
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        # macOS counts bytes, and Linux kilobytes.
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
    }
    write_json(record, {"fingerprint": context.fingerprint, "step": job.step, **spent})
    remove(context.unfinished)
