import re

import pytest
import yaml

from docs.generate import pages
from tests.manual import CHECKOUT
from vitalflow.experiment.configuration import load_recipes, load_settings, load_tables

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_settings_examples_are_valid(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for example in re.findall(r"```yaml\n(.*?)```", text, re.DOTALL):
        settings = load_settings(yaml.safe_load(example))
        assert load_tables(settings) and load_recipes(settings.reduced, settings.recipes)
