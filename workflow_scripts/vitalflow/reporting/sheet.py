"""A finished table as text, ready for any format."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Block:
    """One grid. A table has one for each task and each condition that it is split by."""

    heading: str
    columns: list[str]
    rows: list[list[str]]
    # How many columns on the left are words rather than numbers.
    text_columns: int


@dataclass(frozen=True)
class Sheet:
    title: str
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)
