import pytest
from django.db import IntegrityError
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import EpisodeFactory, GuestFactory

entries = st.tuples(st.integers(1, 999), st.integers(1, 5) | st.integers(1, 9000), st.booleans())


@given(st.lists(entries, max_size=12))
def test_heaviest_on_show_day_first_then_entry_order(db, entries):
    episode = EpisodeFactory()
    booked = []
    for days, on_the_day, withdrawn in entries:
        guest = GuestFactory(
            episode=episode, days=days, starting_weight=on_the_day + days, withdrawn=withdrawn
        )
        if not withdrawn:
            booked.append((on_the_day, guest.name))
    expected = [name for _, name in sorted(booked, key=lambda entry: -entry[0])]
    assert [guest.name for guest in episode.guests.in_running_order()] == expected


@pytest.mark.parametrize(
    "values",
    [
        {"days": 0},
        {"days": 1000, "starting_weight": 2000},
        {"starting_weight": 10000},
        {"days": 9, "starting_weight": 9},
        {"name": "Ann"},
    ],
)
def test_the_database_refuses(db, values):
    episode = GuestFactory(name="Ann").episode
    GuestFactory(episode=episode, name="ann")
    with pytest.raises(IntegrityError):
        GuestFactory(episode=episode, **values)
