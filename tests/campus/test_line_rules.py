"""The three-way comparison, with no database."""

from collections import Counter
from itertools import count
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from campus.line_rules import Rules, by_key, merge_rows


class Row(NamedTuple):
    name: str
    size: int
    note: str | None


RULES = Rules(
    matchers=[by_key(lambda row: (*row[:2], row.note or "")), by_key(lambda row: row.name)],
    complete=lambda row: row._replace(note=row.note or ""),
)
NAMES, SIZES = st.sampled_from("abcd"), st.integers(1, 3)
FILES = st.lists(st.builds(Row, NAMES, SIZES, st.sampled_from([None, "x"])), max_size=6)
EDITS = st.lists(
    st.tuples(st.integers(1, 8), st.sampled_from(["name", "size", "note", "remove"]), NAMES, SIZES),
    max_size=4,
)
thorough = settings(max_examples=300)


class Stored:
    def __init__(self, file, edits=()):
        self.ids = count(100)
        self.last = dict(enumerate(file, 1))
        self.rows = {pk: RULES.complete(row) for pk, row in self.last.items()}
        for pk, what, name, size in edits:
            if what == "remove":
                self.rows.pop(pk, None)
            elif pk in self.rows:
                self.rows[pk] = self.rows[pk]._replace(**{what: size if what == "size" else name})
            else:
                self.rows[next(self.ids)] = Row(name, size, "")

    def update(self, file, keep_edits=True, take=()):
        merge = merge_rows(self.last, self.rows, file, RULES, keep_edits=keep_edits, take=take)
        new = {next(self.ids): row for row in merge.new}
        self.rows = merge.rows | {pk: RULES.complete(row) for pk, row in new.items()}
        self.last = merge.read | new
        return merge


@thorough
@given(FILES, EDITS, FILES, st.booleans())
def test_the_same_file_again_changes_nothing(first, edits, second, keep_edits):
    stored = Stored(first, edits)
    stored.update(second, keep_edits)
    before = dict(stored.rows)
    again = stored.update(second, keep_edits)
    assert (stored.rows, again.conflicts) == (before, [])


@thorough
@given(FILES, EDITS)
def test_a_file_that_has_not_changed_leaves_every_edit(file, edits):
    stored = Stored(file, edits)
    before = dict(stored.rows)
    stored.update(file)
    assert stored.rows == before


@thorough
@given(FILES, FILES)
def test_with_no_edits_it_is_the_plain_update(first, second):
    keeping, plain = Stored(first), Stored(first)
    keeping.update(second)
    plain.update(second, keep_edits=False)
    assert keeping.rows == plain.rows
    assert Counter(row[:2] for row in plain.rows.values()) == Counter(row[:2] for row in second)


@thorough
@given(FILES, EDITS, FILES)
def test_no_edit_is_lost_unless_the_plan_names_it(first, edits, second):
    stored = Stored(first, edits)
    last, before = stored.last, stored.rows
    merge = stored.update(second)
    assert not (last.keys() - before.keys()) & stored.rows.keys()
    for pk, row in before.items():
        if pk not in last:
            assert stored.rows[pk][:2] == row[:2]
            continue
        edited = [at for at in range(3) if row[at] != RULES.complete(last[pk])[at]]
        if pk in stored.rows:
            assert all(stored.rows[pk][at] == row[at] for at in edited)
        elif edited:
            assert (edited, pk in merge.lost) == ([2], True)


@given(FILES, EDITS, FILES)
def test_taking_a_conflict_gives_the_files_value(first, edits, second):
    conflicts = Stored(first, edits).update(second).conflicts
    stored = Stored(first, edits)
    stored.update(second, take=conflicts)
    for pk, name in conflicts:
        assert getattr(stored.rows[pk], name) == getattr(stored.last[pk], name)
