"""What people do to a place, each as one change to its notes."""

from django.db import models
from django.db.models import Value
from django.db.models.functions import Concat, Substr
from django.utils import timezone

from campus.models import LINE_BREAK, Notebook
from campus.ordering import State
from config.formats.text import BadValue, fold, quote
from config.web.history.recording import changing
from config.web.history.wording import display_value


def finish(notebook: Notebook, place: str) -> None:
    """Add a note, dated today, that ends any work on a place. Raises BadValue if it couldn't."""
    with changing(notebook):
        site = notebook.mentions.filter(place=place).under_construction_now().first()
        if not site:
            return
        today = timezone.localdate()
        if site["last_seen"] > today:
            raise BadValue(
                f"{quote(place)} can't be finished today: a note has it under construction on "
                f"{display_value(site['last_seen'])}. Edit that note's date or state first."
            )
        notebook.mentions.create(place=place, chosen_state=State.FINISHED, day=today)


def rule_out(notebook: Notebook, place: str) -> None:
    """Say that the notes which have a place under construction don't mean it."""
    with changing(notebook) as change:
        notes = notebook.mentions.filter(place=place, state=State.UNDER_CONSTRUCTION)
        change.watch(notes)
        notes.update(chosen_state=State.NEITHER)


def put_back(notebook: Notebook, place: str) -> None:
    """Take back what ended the work on a place. A note with words of its own keeps them."""
    with changing(notebook) as change:
        notes = notebook.mentions.filter(place=place).latest_first()
        if not notes.matching().exists():
            return
        if not notes.filter(state=State.UNDER_CONSTRUCTION).exists():
            ruled_out = notes.matching().filter(chosen_state=State.NEITHER)
            change.watch(ruled_out)
            ruled_out.update(chosen_state=None)
        for note in notes.exclude(state=State.NEITHER):
            if note.state == State.UNDER_CONSTRUCTION:
                return
            if note.matches:
                note.chosen_state = State.UNDER_CONSTRUCTION
                note.save()
                return
            if note.comment or note.file_id:
                note.chosen_state = State.NEITHER
                note.save()
            else:
                note.delete()


def rename(notebook: Notebook, place: str, name: str) -> None:
    """Rename a place in all its notes, and in those that files bring from now on."""
    with changing(notebook) as change:
        notes = notebook.mentions.filter(place=place)
        change.watch(notes)
        text = Concat(
            Value(fold(name)),
            Substr("search_text", LINE_BREAK),
            output_field=models.TextField(),
        )
        notes.update(place=name, search_text=text)
        renames = {place: name}
        for written, known in notebook.renames.items():
            renames[written] = name if known == place else known
        notebook.renames = {
            written: known for written, known in renames.items() if written != known
        }
        notebook.save(update_fields=["renames"])
