"""Runs one check of a dataset's references."""

import pandas as pd

from vitalflow.datasets.contact import contact_signals
from vitalflow.scoring.audits import AUDITS, audit_windows
from vitalflow.scoring.files import write_frame
from vitalflow.steps.job import Context, run


def audit(context: Context, dataset: str, protocol: str, audit: str) -> None:
    check, window_s = AUDITS[audit], context.settings.protocols[protocol].window_s("hr")
    parts = []
    for subject in context.experiment.inventories[dataset].subjects:
        for recording in context.experiment.recordings(dataset, subject):
            signals = contact_signals(recording, [])
            if check.applies(signals):
                names = {
                    "subject": f"{dataset}/{subject}",
                    "recording": f"{dataset}/{recording.name}",
                }
                parts.append(
                    audit_windows(check, signals, window_s).assign(**names, **recording.conditions)
                )
    windows = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame({"start_s": []})
    write_frame(context.output, windows, fingerprint=context.fingerprint, needs=check.needs)


if __name__ == "__main__":
    run(audit)
