"""Stops the run if too many of a dataset's recordings from one sensor could not be prepared."""

import math

from vitalflow.errors import UserError
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import entries
from vitalflow.storage import write_json

_SHOWN = 5


def check_exclusions(context: Context, dataset: str, modality: str) -> None:
    found = list(entries(context, dataset, modality, context.plan.subjects(dataset, modality)))
    excluded = {entry.recording_id: entry.exclusion for entry in found if not entry.prepared}
    limit = context.settings.max_excluded_share
    # Rounded up, so that one bad file does not stop a run on a handful of recordings.
    if len(excluded) > math.ceil(round(limit * len(found), 6)):
        examples = "".join(f"\n  {name}: {why}" for name, why in list(excluded.items())[:_SHOWN])
        raise UserError(
            f"{len(excluded)} of {len(found)} recordings are excluded, which is over "
            f"max_excluded_share ({limit:g}). Repair them, or raise that setting. The first are:"
            + examples
        )
    write_json(context.output, {"recordings": len(found), "excluded": excluded})


if __name__ == "__main__":
    run(check_exclusions)
