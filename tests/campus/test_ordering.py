import pytest
from hypothesis import given
from hypothesis import strategies as st

from campus.models import Mention
from tests.factories import make_notebook

places = st.sampled_from(["Gym", "gym", "GYM", "Lab", "L ab", "(Lab)", "under construction"])
comments = st.sampled_from(
    [
        "under construction",
        "UNDER CONSTRUCTION.",
        "Thunder Constructions",
        "open",
        "under  construction",
    ]
)


def sites(text):
    return [site.place for site in make_notebook(text).mentions.construction_sites()]


@given(
    st.lists(st.lists(st.tuples(places, comments), min_size=1, max_size=4), min_size=1, max_size=5)
)
def test_each_place_once_where_it_first_matches(db, lines):
    expected = []
    for line in lines:
        for place, comment in line:
            if "under construction" in comment.lower() and place not in expected:
                expected.append(place)
    assert sites("\n".join(", ".join(map(": ".join, line)) for line in lines)) == expected


@pytest.mark.parametrize(
    "comment", ["under conſtruction", "under constructıon", "UNDER CONSTRUCTİON"]
)
def test_only_a_to_z_have_a_letter_case_on_any_database(db, comment):
    assert sites(f"A: {comment}, B: UNDER CONSTRUCTION") == ["B"]


def test_notebooks_do_not_hide_each_others_sites(db):
    for _ in range(2):
        make_notebook("Gym: under construction")
    assert Mention.objects.construction_sites().count() == 2
