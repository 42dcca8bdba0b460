"""Newer files, against a notebook that is already there."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from campus.models import Notebook, NoteFile
from campus.parsing import ParsedEntry, ParsedFile
from campus.writing import _fill, _first_name, _undismissed
from config.formats.problems import Problem
from config.formats.reading import Reading
from config.formats.text import _free_name, counted, printable, quote
from config.web.history.recording import _Draft
from config.web.history.wording import _text_change
from config.web.import_form import PASTED
from config.web.plans import _Mode, _most_alike, _pair_up, _Plan


def _plan(notebook: Notebook, reading: Reading[ParsedFile], mode: _Mode) -> _Plan:
    files = notebook.files.all()
    stored = list(files if mode == "update" else files.defer("text", "entries"))
    pairs, left, new = _pair_up(
        stored, reading.records, *(_keys(stored, reading.records) if mode == "update" else [])
    )
    gone = left if mode == "replace" else []
    changed = [(old, newer) for old, newer in pairs if _differs(old, newer)]
    added = list(_new_files(notebook, new, set() if gone else {file.name for file in stored}))

    def write(change: _Draft) -> None:
        replaced = {_base_name(file.name): file for file in gone}
        for file, parsed in [*changed, *added]:
            earlier = replaced.get(_base_name(file.name), file)
            file.day = earlier.day
            _fill(file, parsed, earlier)
            file.save()
        for file in gone:
            file.delete()

    caveats = [each for pair in [*pairs, *added] for each in _caveats(reading, *pair)]
    return _Plan(
        notebook,
        replace(reading, caveats=caveats),
        mode,
        write,
        new=[f"{file}, {counted(len(each.entries), 'entry', 'entries')}" for file, each in added],
        gone=[file.name for file in gone],
        changed=[f"{old.name}: {_text_change(old.text, each.text)}" for old, each in changed],
        same=[old.name for old, newer in pairs if (old, newer) not in changed],
        notes=[said for pair in changed for said in _losses(*pair)],
        spared=set() if gone else {file.name for file in left},
    )


def _new_files(
    notebook: Notebook, new: Iterable[ParsedFile], taken: set[str]
) -> Iterator[tuple[NoteFile, ParsedFile]]:
    for parsed in new:
        taken.add(name := _free_name(parsed.name, taken))
        yield NoteFile(notebook=notebook, name=name), parsed


def _caveats(reading: Reading[ParsedFile], file: NoteFile, parsed: ParsedFile) -> list[Problem]:
    """A file's warnings, under the name that it has in the notebook."""
    fresh = [replace(c, source=file.name) for c in reading.caveats if c.source == parsed.name]
    is_known = file.pk and file.read_as == parsed.read_as
    return _undismissed(fresh, parsed.text, file) if is_known else fresh


def _keys(
    stored: Sequence[NoteFile], read: Sequence[ParsedFile]
) -> Iterator[Callable[[Any], Hashable]]:
    """The surest matches come first."""
    yield lambda file: (_stem(file), file.text)
    by_length = sorted(stored, key=lambda file: len(file.text))
    for is_copy in _has_grown, _is_namesake:
        older = {new.name: old.pk for old, new in product(by_length, read) if is_copy(old, new)}
        yield partial(_id_among, older)
    # With `mon/notes.txt` and `tue/notes.txt` stored, a third `notes.txt` is neither.
    names = Counter(_base_name(file.name) for file in stored if file.name != PASTED)
    yield lambda file: names[name := _base_name(file.name)] == 1 and name


def _id_among(older: Mapping[str, int], file: NoteFile | ParsedFile) -> int | None:
    return file.pk if isinstance(file, NoteFile) else older.get(file.name)


def _has_grown(old: NoteFile, newer: ParsedFile) -> bool:
    """Second copies get numbered, so a file that was only added to is known by its text."""
    return _stem(old) == _stem(newer) and newer.text.startswith(old.text.rstrip())


def _is_namesake(old: NoteFile, newer: ParsedFile) -> bool:
    """All pastes have one name, so they must also have a place in common."""
    if old.name == newer.name == PASTED:
        places = old.mentions.values_list("place", flat=True)
        return not {each.place for each in newer.entries}.isdisjoint(places)
    return old.name == newer.name


def _stem(file: NoteFile | ParsedFile) -> str:
    return _first_name(_base_name(file.name))


def _losses(old: NoteFile, newer: ParsedFile) -> list[str]:
    """The plan counts files, so “1 changed” may be all of last week's notes."""
    notes = Counter(old.mentions.values_list("place", "comment"))
    lost = (notes - Counter((each.place, each.comment) for each in newer.entries)).total()
    share = f"{lost:,} of its {counted(notes.total(), 'note')}"
    return [f"The newer {quote(old.name)} drops or rewords {share}."] if lost else []


def _base_name(name: str) -> str:
    """A command names a file by its path, and a browser doesn't."""
    return name.replace("\\", "/").rpartition("/")[2]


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
