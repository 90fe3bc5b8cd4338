"""Takes examples from the manual, so that tests run what users read."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def code_block(page, containing):
    blocks = re.findall(r"^```\w*\n(.*?)^```", (CHECKOUT / page).read_text(), re.M | re.S)
    (block,) = (block for block in blocks if containing in block)
    return block
