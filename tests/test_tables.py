"""The tables that everything is stored in."""

import random

import pytest

from graphwiki.tables import table as tables
from graphwiki.tables.groups import count_of, no_groups
from graphwiki.tables.packs import Shelf
from graphwiki.tables.table import Table


@pytest.fixture(autouse=True)
def _small_packs(monkeypatch):
    monkeypatch.setattr(tables, "_PACK_BYTES", 2_000)


@pytest.mark.parametrize("seed", range(4))
def test_each_table_goes_on_holding_what_a_dictionary_did(seed, tmp_path):
    rng, shelf = random.Random(seed), Shelf(tmp_path if seed % 2 else None)
    keys = ["", "倉庫", *map(str, range(150))]
    history = [(Table(str, remembers=seed < 2), {})]
    for _ in range(30):
        changes = {
            key: rng.choice([None, "", "x" * rng.randrange(400)])
            for key in rng.sample(keys, rng.choice([1, 5, 100]))
        }
        table, expected = history[-1]
        expected = {key: value for key, value in (expected | changes).items() if value is not None}
        history.append((table.updated(changes, shelf), expected))
    for table, expected in history:
        assert [(table.get(key), key in table) for key in keys] == [
            (expected.get(key), key in expected) for key in keys
        ]
        assert (list(table.items()), len(table)) == (sorted(expected.items()), len(expected))


def test_a_change_rewrites_only_the_pack_that_it_is_in():
    table = Table(int).updated({f"{number:03}": number for number in range(300)}, Shelf(None))
    changed = table.updated({"150": -1}, Shelf(None))
    assert len(table.packs) > 20
    assert len(set(changed.packs) - set(table.packs)) == 1
    assert changed.differences(table) == ([-1], [150])
    assert table.updated({"150": 150, "absent": None}, Shelf(None)) is table


@pytest.mark.parametrize("size", [0, 1, 15, 16, 65_535, 65_536])
def test_a_group_is_counted_without_being_read(size):
    groups = no_groups().updated({"label": ("member",) * size or None}, Shelf(None))
    assert count_of(groups, "label") == size
