"""Weeks of newer files and people's edits, against a plain list that says what should be there."""

import random
from dataclasses import dataclass
from itertools import count

import pytest

from config.web.history.models import Change
from config.web.history.undo import undo
from tests.campus.presses import send
from tests.factories import make_notebook
from tests.helpers import records


@dataclass
class Note:
    place: str
    comment: str
    edit: str = ""
    is_removed: bool = False


def as_text(rng, notes):
    """Lines, columns and separators play no part, so each week has its own."""
    if rng.random() < 0.3:
        return "Comment;Place\n" + "".join(f"{note.comment};{note.place}\n" for note in notes)
    ends = ["\n", ", "]
    return "".join(f"{note.place}: {note.comment}{rng.choice(ends)}" for note in notes)


@pytest.mark.parametrize("seed", range(4))
def test_a_notebook_holds_the_files_notes_with_peoples_edits(producer, seed):
    rng, numbers = random.Random(seed), count()

    def new_note():
        words = rng.choice(["under construction", "quiet", "finished"])
        return Note(f"Hall {rng.choice('ABCD')}", f"{words} (visit {next(numbers)})")

    truth = [new_note() for _ in range(10)]
    notebook = make_notebook(as_text(rng, truth))
    names = {}
    for week in range(5):
        for note in rng.sample([note for note in truth if not note.is_removed], 2):
            stored = notebook.mentions.get(comment=note.edit or note.comment)
            if rng.random() < 0.3:
                note.is_removed = True
                stored.delete()
            else:
                note.edit = stored.comment = f"mended {next(numbers)}"
                stored.save()
        place = rng.choice(truth).place
        notebook.rename_place(names.get(place, place), f"Wing {week}")
        names[place] = f"Wing {week}"

        truth.remove(rng.choice([note for note in truth if not (note.edit or note.is_removed)]))
        truth.insert(rng.randint(0, len(truth) - 1), truth.pop())
        for _ in range(3):
            truth.insert(rng.randint(0, len(truth)), new_note())
        text = as_text(rng, truth)
        before = records()
        send(producer, notebook, text)
        undo(Change.objects.latest("pk"))
        assert records() == before
        send(producer, notebook, text)

        expected = []
        for note in truth:
            if not note.is_removed:
                expected.append((names.get(note.place, note.place), note.edit or note.comment))
        notes = notebook.mentions.order_by("position", "pk")
        assert list(notes.values_list("place", "comment")) == expected
        after = records()
        send(producer, notebook, text)
        assert records() == after
