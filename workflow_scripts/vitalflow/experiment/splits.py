"""80/10/10 splits and folds by subject, cut from one seeded and stratified ordering."""

from collections import Counter
from collections.abc import Mapping

import xxhash

from vitalflow.experiment.inventory import Inventory
from vitalflow.experiment.settings import Settings

BLOCKS = 10
# One each to train, validate and test.
FEWEST_SUBJECTS = 3

Split = dict[str, list[str]]


def ordering(strata: Mapping[str, tuple[str, ...]], seed: int) -> list[str]:
    """Subjects in an order whose every stretch holds each condition in about its usual share."""
    # A hash rather than a generator, whose stream may change between library versions.
    waiting = sorted(strata, key=lambda name: xxhash.xxh3_64_intdigest(name.encode(), seed))
    queues: dict[tuple[str, ...], list[str]] = {}
    for name in waiting:
        queues.setdefault(strata[name], []).append(name)
    rank = {name: place for place, name in enumerate(waiting)}
    totals = Counter(level for levels in strata.values() for level in enumerate(levels))
    taken: Counter[tuple[int, str]] = Counter()

    order: list[str] = []
    last_taken: dict[tuple[int, str], int] = {}

    def lead(levels: tuple[str, ...]) -> tuple[list[tuple[float, int]], int]:
        """Lowest for the levels furthest behind their share, and then longest waiting."""
        turns = [((taken[k] + 0.5) / totals[k], last_taken.get(k, 0)) for k in enumerate(levels)]
        return turns, rank[queues[levels][0]]

    while queues:
        levels = min(queues, key=lead)
        order.append(queues[levels].pop(0))
        taken.update(enumerate(levels))
        last_taken |= dict.fromkeys(enumerate(levels), len(order))
        if not queues[levels]:
            del queues[levels]
    return order


def split_subjects(strata: Mapping[str, tuple[str, ...]], seed: int, split_seed: int = 0) -> Split:
    """Seed k tests block k and validates on the next. Once all are used, the order is new."""
    blocks = min(BLOCKS, len(strata))
    order = ordering(strata, split_seed * 1000 + seed // blocks)
    block_of = {name: place * blocks // len(order) for place, name in enumerate(order)}
    roles = {(seed + 1) % blocks: "val", seed % blocks: "test"}
    split: Split = {"train": [], "val": [], "test": []}
    for name in sorted(order):
        split[roles.get(block_of[name], "train")].append(name)
    return split


def labelled_subjects(
    strata: Mapping[str, tuple[str, ...]], share: float, seed: int, split_seed: int
) -> list[str]:
    """At least one. With one seed, a larger share holds every smaller one."""
    # Apart from the splits' own orderings, whose neighbours are a seed's test subjects.
    order = ordering(strata, xxhash.xxh3_64_intdigest(f"labels {split_seed} {seed}".encode()))
    return sorted(order[: max(1, round(share * len(order)))])


def fold_subjects(
    strata: Mapping[str, tuple[str, ...]], fold: int, folds: int, split_seed: int
) -> list[str]:
    order = ordering(strata, split_seed * 1000)
    return sorted(name for place, name in enumerate(order) if place * folds // len(order) == fold)


def divide(inventory: Inventory, division: str, seed: int, settings: Settings) -> Split:
    strata = {name: subject.strata for name, subject in inventory.subjects.items()}
    if division == "split":
        return split_subjects(strata, seed, settings.split_seed)
    test = []
    if division == "folds":
        fold = seed % settings.folds
        stated = {
            name: subject.recordings[0].conditions.get("fold") if subject.recordings else None
            for name, subject in inventory.subjects.items()
        }
        if set(stated.values()) == {str(number + 1) for number in range(settings.folds)}:
            test = sorted(name for name in stated if stated[name] == str(fold + 1))
        else:
            test = fold_subjects(strata, fold, settings.folds, settings.split_seed)
    return {"train": sorted(set(strata) - set(test)), "val": [], "test": test}
