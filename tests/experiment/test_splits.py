from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from vitalflow.experiment.splits import split_subjects
from vitalflow.simulation.roster import roster

DRIVERS = {person.name: person.strata for person in roster("physdrive", 48)}


@given(st.integers(10, 120), st.integers(0, 1000), st.randoms())
def test_ten_splits_are_disjoint_test_everyone_once_and_ignore_listing_order(
    count, split_seed, random
):
    strata = {f"s{n}": (random.choice("ab"), random.choice("xyz")) for n in range(count)}
    shuffled = dict(random.sample(list(strata.items()), count))
    tested = []
    for seed in range(10):
        split = split_subjects(strata, seed, split_seed)
        assert split == split_subjects(shuffled, seed, split_seed)
        assert sorted(split["train"] + split["val"] + split["test"]) == sorted(strata)
        assert all(abs(len(split[part]) - count / 10) < 1 for part in ("val", "test"))
        tested += split["test"]
    assert sorted(tested) == sorted(strata)


def test_every_test_block_of_physdrive_holds_all_lights_and_both_sexes():
    for seed in range(10):
        test = split_subjects(DRIVERS, seed)["test"]
        assert len({name[2] for name in test}) == 4
        assert max(Counter(name[0] for name in test).values()) <= 3
        assert len({name[1] for name in test}) == 2


def test_three_subjects_still_fill_every_part():
    for seed in range(7):
        split = split_subjects(dict.fromkeys("abc", ()), seed)
        assert [len(part) for part in split.values()] == [1, 1, 1]


def test_another_split_seed_gives_other_blocks():
    assert split_subjects(DRIVERS, 0, split_seed=1) != split_subjects(DRIVERS, 0)
