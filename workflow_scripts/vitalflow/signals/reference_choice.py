"""Which contact signal a rate is taken from."""

from collections.abc import Collection

from vitalflow.names import MANIFEST, Signal, Task


def reference_signal(
    task: Task,
    modality: str,
    declared: str,
    present: Collection[str],
    device_first: bool,
    dataset: str = "",
) -> Signal:
    """`declared` is `pulse`, `ecg` or `auto`. The answer may be a signal that is not present."""
    wave: Signal = (
        "ecg" if declared == "ecg" or (declared == "auto" and modality == "mmwave") else "pulse"
    )
    device: Signal = "device_hr"
    if task == "rr":
        wave, device = "breath", "device_rr"
    elif declared != "auto":
        return wave
    elif dataset == MANIFEST and wave not in present:
        # The public datasets keep to their papers. A user has whichever sensor was at hand.
        other: Signal = "ecg" if wave == "pulse" else "pulse"
        wave = other if other in present else wave
    return device if device in present and (device_first or wave not in present) else wave
