"""What `apply` does for predictions made elsewhere: puts each on its recording's clock."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vitalflow.datasets.predictions.files import Stated, naming, read_stated
from vitalflow.datasets.predictions.target import Names, Target
from vitalflow.errors import BadData
from vitalflow.names import Output, sensors_of
from vitalflow.reporting.formats import write_csv
from vitalflow.signals.readout import average_rates
from vitalflow.signals.series import Prediction, Rates, Wave
from vitalflow.steps.job import Context
from vitalflow.steps.preparation import Entry, entries

_NAMED_RECORDINGS = 5


def imported(context: Context, name: str, dataset: str, **_: Any) -> dict[str, Prediction]:
    """The other arguments of the recipe are there for its fingerprint."""
    own = context.settings.predictions[name]
    subjects = context.plan.subjects(dataset, own.modality)
    expected = list(entries(context, dataset, own.modality, subjects))
    stated = _matched(context, name, expected)
    outputs = context.experiment.recipe(name, "default").outputs
    predictions, coverage = {}, []
    for entry in expected:
        if not entry.prepared:
            continue
        sources: dict[Any, Any] = entry.recording.sources
        source = sources[sensors_of(own.modality)[0]]
        target = Target(entry.recording, source, entry.prepared.frames, entry.prepared.rate_hz)
        found: Prediction = {}
        if entry.recording.name in stated:
            written, values = stated[entry.recording.name]
            with naming(f"{own.path}, {written}"):
                found = values.prediction(target)
        predictions[entry.recording_id] = {o: on_clock(o, s, target) for o, s in found.items()}
        coverage += [
            {"subject": entry.subject_id, "recording": entry.recording_id, "output": output}
            | {"duration_s": round(target.duration_s, 1)}
            | {"covered_s": round(_covered_s(found.get(output), target), 1)}
            for output in outputs
        ]
    _report(context, name, pd.DataFrame(coverage))
    return predictions


def _matched(context: Context, name: str, expected: list[Entry]) -> dict[str, tuple[str, Stated]]:
    own, names = context.settings.predictions[name], Names(entry.recording for entry in expected)
    matched: dict[str, tuple[str, Stated]] = {}
    unknown = []
    with naming(own.path):
        for written, subject, values in read_stated(own.path, own.columns, own.rate_hz):
            if (recording := names.find(written, subject)) is None:
                unknown.append(f"{written} of {subject}" if subject else written)
            elif recording in matched:
                raise BadData(f"'{matched[recording][0]}' and '{written}' are both {recording}")
            else:
                matched[recording] = written, values
        if unknown and not (own.skip_unknown and matched):
            advice = ". If you lack those recordings, set skip_unknown: true" if matched else ""
            raise BadData(names.complaint(unknown, len(unknown) + len(matched)) + advice)
        if not matched:
            raise BadData("it holds no predictions")
    if unknown:
        context.report(f"skipped {len(unknown)} names that match no recording")
    return matched


def on_clock(output: Output, series: Wave | Rates, target: Target) -> Wave | Rates:
    """Wave metrics and HRV expect the prepared frames. An ECG needs its own, finer samples."""
    if isinstance(series, Rates) or output == "ecg_wave":
        return series
    # Averaged first, so that what is too fast for the frames does not fold into the band.
    width = 2 * int(series.rate_hz / target.rate_hz / 2) + 1
    smooth = np.convolve(
        np.pad(series.samples, width // 2, "edge"), np.ones(width) / width, "valid"
    )
    times_s = np.arange(target.frames) / target.rate_hz
    inside = (times_s > series.start_s - 0.5 / series.rate_hz) & (times_s < series.end_s)
    samples = np.where(inside, np.interp(times_s, series.times_s, smooth), np.nan)
    return replace(series, samples=samples, rate_hz=target.rate_hz, start_s=0.0)


def _covered_s(series: Wave | Rates | None, target: Target) -> float:
    if series is None:
        return 0.0
    if isinstance(series, Wave):
        return min(float(np.isfinite(series.samples).sum()) / series.rate_hz, target.duration_s)
    edges_s = np.arange(target.frames + 1) / target.rate_hz
    answered = np.isfinite(average_rates(series, edges_s[:-1], edges_s[1:]).bpm)
    return float(answered.sum()) / target.rate_hz


def _report(context: Context, name: str, coverage: pd.DataFrame) -> None:
    write_csv(context.experiment.paths.beside_table("coverage", name), coverage)
    if coverage.empty:
        return
    each = coverage.groupby("recording")[["duration_s", "covered_s"]].max()
    share = each["covered_s"].sum() / each["duration_s"].sum()
    lacking = each.index[each["covered_s"] == 0]
    text = (
        f"covers {len(each) - len(lacking)} of {len(each)} recordings and {share:.0%} of the time"
    )
    context.report(
        text + (f"; it lacks {', '.join(lacking[:_NAMED_RECORDINGS])}" * bool(len(lacking)))
    )
