"""Who is in a simulated dataset: a pure function of the settings, so planning needs no files."""

from dataclasses import dataclass

from vitalflow.names import Sensor

_SENSORS: dict[str, tuple[Sensor, ...]] = {
    "physdrive": ("rgb", "nir", "mmwave"),
    "vipl": ("rgb", "nir"),
}


@dataclass(frozen=True)
class Person:
    dataset: str
    # From 1. A layout builds the dataset's own kind of name from it.
    number: int
    name: str
    sensors: tuple[Sensor, ...]
    # The conditions that splits balance.
    strata: tuple[str, ...] = ()


def roster(dataset: str, subjects: int) -> list[Person]:
    sensors = _SENSORS.get(dataset, ("rgb",))
    people = []
    for index in range(subjects):
        name, strata = f"s{index + 1:03d}", tuple[str, ...]()
        if dataset == "physdrive":
            # Every twelve drivers cover each pair of vehicle and light once.
            vehicle, light = "ABC"[index % 3], "ZHWY"[index % 4]
            sex = "FM"[(index // 4 % 3 + index + index // 12) % 2]
            name, strata = f"{vehicle}{sex}{light}{index // 24 + 1}", (light, vehicle, sex)
        people.append(Person(dataset, index + 1, name, sensors, strata))
    return people
