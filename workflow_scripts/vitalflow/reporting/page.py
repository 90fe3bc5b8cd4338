"""The report as one self-contained page."""

from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined

from vitalflow.reporting.sheet import Block


@dataclass(frozen=True)
class Picture:
    uri: str
    description: str


@dataclass(frozen=True)
class Section:
    anchor: str
    # For the list of contents.
    short_title: str
    title: str
    lead: str = ""
    blocks: list[Block] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Shown on a click.
    folded: list[Block] = field(default_factory=list)
    code: str = ""


def render(experiment: str, summary: str, warning: str, sections: list[Section]) -> str:
    templates = Environment(
        loader=PackageLoader("vitalflow.reporting", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html.jinja")
    return page.render(experiment=experiment, summary=summary, warning=warning, sections=sections)
