"""Newer files, against a notebook that is already there."""

from typing import Any

from campus.models import Notebook, NoteFile
from campus.parsing import ParsedEntry, ParsedFile
from campus.writing import _fill
from config.formats.reading import Reading
from config.formats.text import counted, printable
from config.web.history.recording import _Draft
from config.web.history.wording import _text_change
from config.web.import_form import PASTED
from config.web.plans import _base_name, _Mode, _most_alike, _pair_up, _Plan


def _plan(notebook: Notebook, reading: Reading[ParsedFile], mode: _Mode) -> _Plan:
    stored = [] if mode == "add" else list(notebook.files.all())
    keys = [_name_and_text, lambda file: _base_name(file.name)] if mode == "update" else []
    pairs, left, new = _pair_up(stored, reading.records, *keys)
    gone = left if mode == "replace" else []
    changed = [(old, newer) for old, newer in pairs if _differs(old, newer)]

    def write(change: _Draft) -> None:
        for file in gone:
            file.delete()
        for file, parsed in [
            *changed,
            *((NoteFile(notebook=notebook, name=p.name), p) for p in new),
        ]:
            _fill(file, parsed)
            file.save()

    return _Plan(
        notebook,
        reading,
        mode,
        write,
        new=[f"{each.name}, {counted(len(each.entries), 'entry', 'entries')}" for each in new],
        gone=[file.name for file in gone],
        changed=[f"{old.name}: {_text_change(old.text, each.text)}" for old, each in changed],
        same=[old.name for old, newer in pairs if (old, newer) not in changed],
    )


def _name_and_text(file: Any) -> tuple[str, str]:
    return _base_name(file.name), file.text


def _differs(old: NoteFile, newer: ParsedFile) -> bool:
    """The same text reads differently when other columns are chosen."""
    entries = list(old.mentions.order_by("pk").values_list(*ParsedEntry._fields, "day"))
    return old.text != printable(newer.text) or entries != [(*e, e.day) for e in newer.entries]


def _resembled(reading: Reading[ParsedFile]) -> Notebook | None:
    names = {_base_name(each.name) for each in reading.records} - {PASTED}
    files = NoteFile.objects.filter(notebook__deleted_at=None)
    alike = files if names else files.filter(text=reading.records[0].text)
    stored = ((pk, _base_name(name)) for pk, name in alike.values_list("notebook", "name"))
    pk = _most_alike({(name,) for name in names or [PASTED]}, stored)
    found: Notebook | None = Notebook.objects.filter(pk=pk).first()
    return found
