"""What PhysDrive's folder names say. A, B and C mean a vehicle in a driver, a road in a segment."""

import re
from pathlib import Path

from vitalflow.datasets.walk import lineage

# Patterns for plain names, which are in lower case.
DRIVER = "[abc][mf][zhwy][0-9]+"
SEGMENT = "[abc][st12]"

VEHICLES = {"A": "a0", "B": "b", "C": "c"}
SEXES = {"F": "female", "M": "male"}
LIGHTS = {"Z": "noon", "H": "dusk", "W": "night", "Y": "cloudy"}
ROADS = {"A": "flat", "B": "congested", "C": "bumpy"}
MOTIONS = {"S": "stationary", "T": "talking"}


def driver_conditions(driver: str) -> dict[str, str]:
    return {"vehicle": VEHICLES[driver[0]], "sex": SEXES[driver[1]], "light": LIGHTS[driver[2]]}


def segment_conditions(segment: str) -> dict[str, str]:
    return {"road": ROADS[segment[0]], "motion": MOTIONS[segment[1]]}


def driver_above(folder: Path) -> tuple[str, list[str]] | None:
    """The nearest driver at or above `folder`, and the plain names of the folders in between."""
    names = lineage(folder)
    for depth, name in enumerate(names):
        if re.fullmatch(DRIVER, name):
            return name.upper(), names[:depth]
    return None


def segment_name(folder: Path) -> str | None:
    """Such as AFH1_AS, for a segment's folder or one of the folders in it."""
    names = lineage(folder)
    if names[0] in ("video", "label", "align", "stmap"):
        names = names[1:]
    for joined in (names[0], "_".join(names[1::-1])):
        if match := re.fullmatch(f"({DRIVER})_({SEGMENT})", joined):
            # The authors' working copy has 1 for stationary and 2 for talking.
            return f"{match[1]}_{match[2].replace('1', 's').replace('2', 't')}".upper()
    return None
