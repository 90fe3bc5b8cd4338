"""Writes the pages that restate the code: `make docs`. A test fails when they are out of date."""

import json
from pathlib import Path

import networkx as nx
import yaml
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from vitalflow.commands.methods import parameter_count
from vitalflow.experiment.configuration import load_recipes
from vitalflow.experiment.experiment import Experiment
from vitalflow.experiment.own_settings import OwnPredictions
from vitalflow.experiment.plan import Plan
from vitalflow.experiment.recipes import Prediction, Recipe, Training
from vitalflow.experiment.settings import Settings
from vitalflow.experiment.tables import Row, Table
from vitalflow.experiment.targets import targets
from vitalflow.experiment.training_sets import ImportedWeights, Stage, TrainingSet
from vitalflow.scoring.protocol import Protocol

DOCS = Path(__file__).parent
MARK = "<!-- `make docs` writes everything below this line. -->\n"


def _fields(heading: str, model: type[BaseModel]) -> list[str]:
    lines, nested = [f"## {heading}", "", "| Key | Default | Meaning |", "|---|---|---|"], []
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            nested += _fields(f"`{name}`", type(field.default))
            continue
        assert field.description, f"{model.__name__}.{name} has no docstring"
        default = (
            "required"
            if field.is_required()
            else f"`{json.dumps(to_jsonable_python(field.default))}`"
        )
        lines.append(f"| `{name}` | {default} | {' '.join(field.description.split())} |")
    return [*lines, "", *nested]


def settings_page() -> list[str]:
    sections = {
        "Top level": Settings,
        "An entry of `protocols`": Protocol,
        "An entry of `training_sets`": TrainingSet,
        "A stage of a `curriculum`": Stage,
        "An entry of `weights`": ImportedWeights,
        "An entry of `predictions`": OwnPredictions,
        "An entry of `tables`": Table,
        "A row of a table": Row,
        "A recipe's `training`": Training,
        "A recipe's `prediction`": Prediction,
    }
    return [line for heading, model in sections.items() for line in _fields(heading, model)]


def _method(name: str, variants: dict[str, Recipe]) -> list[str]:
    recipe = variants["default"]
    lines = [f"### {recipe.title} (`{name}`)", "", recipe.citation, ""]
    notes = ["Reconstructed: there was no reference implementation."] * recipe.reconstructed
    notes += recipe.departures
    for variant, own in variants.items():
        extra = ["Reconstructed."] * (own.reconstructed > recipe.reconstructed)
        extra += [text for text in own.departures if text not in recipe.departures]
        notes += [f"Variant `{variant}`: {' '.join(extra)}"] if extra else []
    return lines + ([*(f"- {note}" for note in notes), ""] if notes else [])


def methods_page() -> list[str]:
    recipes = load_recipes()
    lines = ["## All methods", "", "| Name | Modalities | Gives | Parameters | Variants |"]
    lines.append("|---|---|---|--:|---|")
    for name, variants in recipes.items():
        recipe = variants["default"]
        cells = [
            ", ".join(recipe.modalities),
            ", ".join(recipe.outputs),
            f"{parameter_count(recipe):,}",
        ]
        others = ", ".join(f"`{variant}`" for variant in variants if variant != "default")
        lines.append(f"| `{name}` | {' | '.join(cells)} | {others} |")
    lines += ["", "## Sources and departures", ""]
    return lines + [line for name, variants in recipes.items() for line in _method(name, variants)]


def rule_graph() -> list[str]:
    """From the smoke run's plan, without the arrows that a longer way implies."""
    smoke = yaml.safe_load((DOCS.parent / "config" / "smoke.yaml").read_bytes())
    plan = Plan(Experiment.from_config(smoke))
    graph, pending, seen = nx.DiGraph(), set(targets(plan)["everything"]()), set()
    while pending:
        seen |= pending
        for job in pending:
            graph.add_edges_from(
                (up.step, job.step) for up in [*job.upstream, *plan.waits_for(job)]
            )
        pending = set(plan.jobs.values()) - seen
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    arrows = [f"    {a} --> {b}" for a, b in sorted(nx.transitive_reduction(graph).edges)]
    return ["```mermaid", "flowchart TD", *arrows, "```", ""]


def pages() -> dict[Path, str]:
    generated = {DOCS / "settings.md": settings_page(), DOCS / "methods.md": methods_page()}
    generated[DOCS / "architecture.md"] = rule_graph()
    return {
        path: path.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n" + "\n".join(lines)
        for path, lines in generated.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
