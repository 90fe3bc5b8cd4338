"""Rescoring the tables of PhysDrive at full size, through Snakemake and the real steps.

The raw files are stubs. What preparation, training and prediction would leave is synthetic.
"""

import json
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import safetensors.numpy

from benchmarks.measuring import Row, run_vitalflow
from benchmarks.planning import write_stubs
from vitalflow.datasets.recording import Recording
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.jobs import Job
from vitalflow.experiment.plan import Plan
from vitalflow.names import SIGNAL_OF_WAVE, TASK_OF_OUTPUT, Output, Signal, medium_of, sensors_of
from vitalflow.prepared import write_about
from vitalflow.signals.beats import analyse
from vitalflow.signals.prediction_files import write_predictions
from vitalflow.signals.reference import Reference
from vitalflow.signals.reference_files import write_references
from vitalflow.signals.series import Rates, Wave
from vitalflow.simulation.physiology import Physiology
from vitalflow.storage import write_json

# Tables 1, 14 and 17 come from raw files and timings, so rescoring leaves them as they are.
TABLES = [f"table{number}" for number in range(2, 17) if number != 14]
# With the stubs' counts, PhysDrive has 24 h from each camera and 14 h of radar clips.
_DURATIONS_S = {"physdrive": 300, "pure": 60, "ubfc": 60, "mmpd": 60, "ibvp": 180, "scamps": 20}
_RADAR_CLIP_S = 30
_RATES_HZ = {"video": 30, "radar": 20}
_BODIES = 8
_REDONE = ("split", "check_exclusions", "windows", "score", "table")


@cache
def _body(duration_s: int, number: int) -> Physiology:
    return Physiology.draw(np.random.default_rng(number), duration_s, 60 + 5 * number, 10 + number)


def _signal(body: Physiology, signal: Signal, duration_s: int, rate_hz: int) -> np.ndarray:
    return getattr(body, signal)(np.arange(duration_s * rate_hz) / rate_hz)


@cache
def _references(duration_s: int, rate_hz: int, number: int) -> dict[Signal, Reference]:
    body = _body(duration_s, number)
    return {
        signal: analyse(signal, Wave(_signal(body, signal, duration_s, rate_hz), rate_hz))
        for signal in SIGNAL_OF_WAVE.values()
    }


@cache
def _predicted(duration_s: int, rate_hz: int, number: int, output: Output) -> Wave | Rates:
    rng = np.random.default_rng(number)
    if output in SIGNAL_OF_WAVE:
        wave = _signal(_body(duration_s, number), SIGNAL_OF_WAVE[output], duration_s, rate_hz)
        return Wave(wave + rng.normal(0, wave.std(), len(wave)), rate_hz)
    start_s, mean_bpm = np.arange(0, duration_s - 8, 8.0), {"hr": 78, "rr": 14}
    bpm = mean_bpm[TASK_OF_OUTPUT[output]] * rng.lognormal(0, 0.1, len(start_s))
    return Rates(start_s, start_s + 8, bpm)


def _kind(dataset: str, medium: str, recording: Recording) -> tuple[int, int, int]:
    """Its duration, its frame rate and whose body it shows."""
    duration_s = _RADAR_CLIP_S if medium == "radar" else _DURATIONS_S[dataset]
    return duration_s, _RATES_HZ[medium], sum(recording.name.encode()) % _BODIES


def _write_prepared(plan: Plan, job: Job) -> None:
    dataset, sensor = job.wildcards["dataset"], job.wildcards.get("camera", "mmwave")
    for recording in plan.experiment.batch_recordings(dataset, job.wildcards["subject"]):
        if sensor in recording.sources:
            duration_s, rate_hz, _ = _kind(dataset, medium_of(sensor), recording)
            folder, frames = job.output / recording.name, duration_s * rate_hz
            write_about(folder, rate_hz, frames)
            np.save(folder / "valid.npy", np.ones(frames, bool))
            np.save(folder / "gap.npy", np.zeros(frames, bool))
    write_json(job.output / "status.json", {"exclusions": {}})


def _write_references(plan: Plan, job: Job) -> None:
    dataset, medium = job.wildcards["dataset"], job.wildcards["medium"]
    references = {
        recording.name: _references(*_kind(dataset, medium, recording))
        for recording in plan.experiment.batch_recordings(dataset, job.wildcards["subject"])
        if medium in map(medium_of, recording.sources)
    }
    write_references(job.output, references)


def _write_predictions(plan: Plan, job: Job, written: dict[object, Path]) -> None:
    run = job.wildcards
    dataset, modality = run["test_set"], run["modality"]
    outputs = plan.experiment.recipe(run["method"], run["variant"]).outputs
    subjects = plan.tested(modality, run.get("train_set", "none"), run.get("seed", 0), dataset)
    # Runs of one shape share a file, to spare the disk.
    first = written.setdefault((dataset, modality, *outputs, *subjects), job.output)
    if first != job.output:
        job.output.hardlink_to(first)
        return
    predictions = {
        f"{dataset}/{recording.name}": {
            output: _predicted(*_kind(dataset, medium_of(modality), recording), output)
            for output in outputs
        }
        for subject in subjects
        for recording in plan.experiment.recordings(dataset, subject)
        if recording.sources.keys() >= set(sensors_of(modality))
    }
    write_predictions(job.output, predictions, trained_on=[])


def write_finished_runs(folder: Path) -> list[Job]:
    """Leaves `settings.json` and all that scoring reads. Gives the jobs that remain."""
    write_stubs(folder / "data")
    config = {"datasets": {name: str(folder / "data" / name) for name in _DURATIONS_S}}
    write_json(folder / "settings.json", config)
    with chdir(folder):
        plan = Plan(Experiment.from_config(config))
        jobs = [plan.table(name) for name in TABLES]
        found: set[Job] = set(jobs)
        written: dict[object, Path] = {}
        for job in jobs:
            jobs += [up for up in job.upstream if up not in found]
            found.update(job.upstream)
            if job.step in _REDONE:
                continue
            job.output.parent.mkdir(parents=True, exist_ok=True)
            stamp = {"fingerprint": job.fingerprint}
            if job.step.startswith("prepare"):
                _write_prepared(plan, job)
            elif job.step == "reference":
                _write_references(plan, job)
            elif job.step in ("predict", "apply"):
                _write_predictions(plan, job, written)
            elif job.step == "stmap":
                job.output.mkdir()
            else:
                assert job.step in ("train", "download"), job.step
                safetensors.numpy.save_file({}, job.output, {"vitalflow": json.dumps(stamp)})
            write_json(plan.experiment.paths.record(job.output), stamp)
    return [job for job in jobs if job.step in _REDONE]


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        runs = sum(job.step == "score" for job in write_finished_runs(folder))
        arguments = ["run", *TABLES, "--cores", 2, "--configfile", "settings.json"]
        seconds, _ = run_vitalflow(*arguments, folder=folder)
        records = [
            json.loads(path.read_text()) for path in folder.glob("results/*/.jobs/**/*.json")
        ]
    work = f"Rescoring {runs} runs on 24 h, and {len(TABLES)} tables"
    rows = [Row(work, "minutes on 2 cores", seconds / 60, "< 5")]
    for step in ("windows", "score", "table"):
        spent_s = sum(record["cpu_s"] for record in records if record.get("step") == step)
        rows.append(Row(work, f"CPU minutes in `{step}` jobs", spent_s / 60))
    return rows
