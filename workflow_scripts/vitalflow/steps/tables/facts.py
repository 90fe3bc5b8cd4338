"""Tables of things counted or measured, rather than scored."""

import pandas as pd

from vitalflow.experiment.plan import Plan
from vitalflow.reporting.accuracy import modality_title, number
from vitalflow.reporting.sheet import Block, Sheet
from vitalflow.storage import read_json

_TIDY = [
    "method",
    "modality",
    "task",
    "metric",
    "value",
    "seed_sd",
    "ci_low",
    "ci_high",
    "published",
    "note",
]
# In the order of the published values.
_COSTS = {
    "parameters_mi": "Parameters, 2^20",
    "macs_gi": "MACs, 2^30",
    "latency_ms": "Latency, ms",
    "peak_memory_mb": "Memory, MB",
}


def _tidy(records: list[dict[str, object]], groups: list[str]) -> pd.DataFrame:
    tidy = pd.DataFrame(records, columns=[*groups, *_TIDY])
    words = ["method", "modality", "task", "metric", "note", *groups]
    return tidy.astype({name: "string" if name in words else float for name in tidy})


def datasets_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    records: list[dict[str, object]] = []
    rows = []
    for dataset in plan.experiment.inventories:
        census = read_json(plan.census(dataset).output)
        signals, conditions = ", ".join(census["signals"]), ", ".join(census["conditions"])
        for modality, counts in census["modalities"].items():
            note = f"signals: {signals}; conditions: {conditions}"
            shared = {"dataset": dataset, "modality": modality, "note": note}
            records += [shared | {"metric": metric, "value": counts[metric]} for metric in counts]
            words = [census["title"], modality_title(modality), signals, conditions]
            rows.append(
                [
                    *words,
                    str(counts["subjects"]),
                    str(counts["recordings"]),
                    number(counts["hours"]),
                ]
            )
    columns = ["Dataset", "Modality", "Signals", "Conditions", "Subjects", "Recordings", "Hours"]
    block = Block("", columns, rows, text_columns=4)
    notes = ["Counted from the files that can be read."]
    return _tidy(records, ["dataset"]), Sheet(plan.experiment.tables[name].title, [block], notes)


def cost_table(plan: Plan, name: str) -> tuple[pd.DataFrame, Sheet]:
    table = plan.experiment.tables[name]
    records: list[dict[str, object]] = []
    rows, hardware = [], set()
    for row in plan.experiment.wanted_rows(name, table.rows):
        cost = read_json(plan.cost(row.method, row.variant, row.modality).output)
        published = dict(zip(_COSTS, row.published.get("cost", []), strict=False))
        shared = row.model_dump(include={"method", "modality"}) | {
            "input": cost["input"],
            "note": cost["hardware"],
        }
        records += [
            shared | {"metric": m, "value": cost[m], "published": published.get(m)} for m in _COSTS
        ]
        pairs = [(number(cost[m]), number(published.get(m))) for m in _COSTS]
        title = plan.experiment.recipe(row.method, row.variant).title
        rows.append([title, cost["input"], *(text for pair in pairs for text in pair)])
        hardware.add(cost["hardware"])
    columns = ["Method", "Input", *(text for title in _COSTS.values() for text in (title, "Paper"))]
    notes = [
        f"One clip through each full-size network. Hardware: {'; '.join(sorted(hardware))}.",
        "MACs are multiply-accumulates in convolutions, dense layers and attention. Latency is the "
        "median of repeated runs. Memory is the peak that the weights and one run add.",
    ]
    return _tidy(records, ["input"]), Sheet(table.title, [Block("", columns, rows, 2)], notes)
