"""A job: one rule with its wildcards filled in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate

from vitalflow.experiment.fingerprints import code_digest, digest

if TYPE_CHECKING:
    from vitalflow.experiment.run_plan import RunPlan


@dataclass(frozen=True)
class Needs:
    """All that can change a job's result, apart from its own step's code."""

    upstream: Iterable[Job] = ()
    settings: Any = None
    # Dotted paths that the step imports by name.
    code: tuple[str, ...] = ()


@dataclass(eq=False)
class Job:
    """Works out its needs only when asked, so that a running step can look up paths cheaply."""

    step: str
    wildcards: dict[str, Any]
    output: Path
    find_needs: Callable[[], Needs]

    @cached_property
    def needs(self) -> Needs:
        return self.find_needs()

    @cached_property
    def upstream(self) -> list[Job]:
        return list(dict.fromkeys(self.needs.upstream))

    @cached_property
    def fingerprint(self) -> str:
        code = code_digest(f"vitalflow.steps.{self.step}", *self.needs.code)
        upstream = [job.fingerprint for job in self.upstream]
        return digest(self.step, self.wildcards, code, self.needs.settings, upstream)


def rule[AnyPlan: RunPlan, **Wildcards](
    needs_of: Callable[Concatenate[AnyPlan, Wildcards], Needs],
) -> Callable[Concatenate[AnyPlan, Wildcards], Job]:
    """Turns a method that states a rule's needs into one that gives its job."""
    step = needs_of.__name__
    names = needs_of.__code__.co_varnames[1 : needs_of.__code__.co_argcount]

    @wraps(needs_of)
    def job(plan: AnyPlan, /, *args: Wildcards.args, **kwargs: Wildcards.kwargs) -> Job:
        wildcards = dict(zip(names, args, strict=False)) | kwargs
        key = (step, *(wildcards[name] for name in names))
        if key not in plan.jobs:
            output = plan.experiment.paths.output(step, **wildcards)
            plan.jobs[key] = Job(step, wildcards, output, lambda: needs_of(plan, *args, **kwargs))
        return plan.jobs[key]

    return job
