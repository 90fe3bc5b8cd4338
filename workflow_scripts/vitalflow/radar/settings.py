"""How raw radar captures become cubes."""

from pathlib import Path
from typing import Literal

from vitalflow.options import Options

CubeRecipe = Literal["phase", "physdrive"]
IqOrder = Literal["real_first", "imaginary_first"]


class RadarSettings(Options):
    cube: CubeRecipe = "phase"
    """The recipe for raw captures. `phase` keeps the chest's phase; `physdrive` gives cubes like
    PhysDrive's public clips, which are themselves always used as they are."""
    iq_order: Literal["auto", IqOrder] = "auto"
    """Which pair of each four integers in a capture comes first. `auto` takes the order that
    puts the moving echoes near the radar."""
    config: Path | None = None
    """A TI `.cfg` file that takes the place of every capture's own."""
