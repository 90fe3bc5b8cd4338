"""An estimate's overall findings in words, for the terminal and the plot."""

from vitalflow.estimation.results import Estimate


def summary(estimate: Estimate) -> list[str]:
    lines = []
    if estimate.hr_bpm:
        lines.append(f"Heart rate: {estimate.hr_bpm:.1f} bpm")
    if estimate.rr_bpm:
        lines.append(f"Breathing rate: {estimate.rr_bpm:.1f} /min")
    if hrv := estimate.hrv:
        ratio = "" if hrv.lf_hf is None else f", LF/HF {hrv.lf_hf:.2f}"
        span = f"{hrv.start_s:g}–{hrv.end_s:g} s"
        lines.append(
            f"HRV over {span}: SDNN {hrv.sdnn_ms:.0f} ms, RMSSD {hrv.rmssd_ms:.0f} ms{ratio}"
        )
    if estimate.reason:
        missing = (
            "breathing rate" if estimate.hr_bpm else "heart rate" if estimate.rr_bpm else "answer"
        )
        lines.append(f"No {missing}: {estimate.reason}")
    return lines
