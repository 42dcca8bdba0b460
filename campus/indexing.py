"""Mentions, flags and counts follow from a notebook's files, and only this module writes them.

Mentions' ids rise in reading order, which the ordering relies on.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest

from django.db.models import Exists, F, Max, Min, OuterRef, Q, Window
from django.db.models.functions import Coalesce, RowNumber
from django.db.models.signals import post_save
from django.dispatch import receiver

from campus.flags import doubts, with_other_spellings
from campus.models import Notebook, NoteFile
from campus.notes import Difference, Note, difference
from campus.places import Flag, Mention, MentionQuerySet
from config.web.bulk import delete_rows, insert_rows, update_rows
from config.web.history.diffs import Diff, Values
from config.web.history.recording import changing, rows_changed
from config.web.history.tracked import key_of

_MOST_PLACES_IN_A_QUERY = 900


def index_notebook(notebook: Notebook, notes_by_file: Mapping[int, Sequence[Note]]) -> None:
    """Fill a notebook that has no mentions yet."""
    _append(notebook, notes_by_file)
    _catch_up(notebook)


@receiver(rows_changed, sender=Notebook)
def _follow_phrases(diff: Diff, **kwargs: object) -> None:
    changed = [row.pk for row in diff.rows if "extra_phrases" in diff.altered(row)]
    for notebook in Notebook._base_manager.filter(pk__in=changed):
        notebook.mentions.match_extra_phrases(notebook.phrases)
        _review(notebook)
        _recount(notebook)


@receiver(rows_changed, sender=NoteFile)
def _follow_files(diff: Diff, **kwargs: object) -> None:
    """Catch up with files that came, went or changed."""

    def packed(notebook: Notebook, values: Values | None) -> str:
        file = diff.named(values) if values else {}
        return str(file["entries"]) if file.get("notebook_id") == notebook.pk else ""

    for notebook in Notebook._base_manager.filter(pk__in=diff.result_ids()):
        changes = {
            row.pk: difference(packed(notebook, row.before), packed(notebook, row.after))
            for row in diff.rows
        }
        redated = any(row.before and row.after and "day" in diff.altered(row) for row in diff.rows)
        places = _follow(notebook, changes)
        _catch_up(notebook, None if redated else places)


@receiver(post_save, sender=NoteFile)
def _follow_file_of_new_notebook(instance: NoteFile, **kwargs: object) -> None:
    """The history lists no rows of a notebook that the same change made."""
    with changing() as change:
        if key_of(Notebook, instance.notebook_id) in change.made:
            notebook = instance.notebook
            notebook.mentions.all().delete()
            index_notebook(notebook, {file.pk: file.notes for file in notebook.files.all()})


def _follow(notebook: Notebook, changes: Mapping[int, Difference]) -> set[str]:
    """Returns the places whose notes changed."""
    grown = {pk: change for pk, change in changes.items() if len(change.new) > len(change.old)}
    places = {note.place for change in grown.values() for note in [*change.old, *change.new]}
    for file_id in changes.keys() - grown.keys():
        places |= _overwrite(notebook, file_id, changes[file_id])
    moved = _make_room(notebook, grown) if grown else set()
    _renumber(notebook, places | moved)
    return places


def _catch_up(notebook: Notebook, places: set[str] | None = None) -> None:
    """With mentions that were just written, on these places or on any."""
    if notebook.phrases:
        notebook.mentions.match_extra_phrases(notebook.phrases)
    _review(notebook, places)
    _recount(notebook)


def _overwrite(notebook: Notebook, file_id: int, change: Difference) -> set[str]:
    """The new notes take the old ones' ids, so no other mention moves. Returns their places."""
    in_file = notebook.mentions.filter(file=file_id).order_by("pk").values_list("pk", flat=True)
    ids = in_file[change.start : change.start + len(change.old)]
    pairs = list(zip_longest(change.old, change.new))
    # A deleted file has no ids left, since its mentions went with it.
    altered = {pk: new for pk, (old, new) in zip(ids, pairs, strict=False) if old != new}
    delete_rows(Mention, altered)
    rows = ((pk, *new) for pk, new in altered.items() if new)
    insert_rows(Mention, ["id", *Note._fields], rows, notebook_id=notebook.pk, file_id=file_id)
    return {note.place for old, new in pairs if old != new for note in (old, new) if note}


def _make_room(notebook: Notebook, grown: Mapping[int, Difference]) -> set[str]:
    """No id is free between two mentions, so all that follow a new one are stored again.

    Returns their places.
    """
    first = min(grown)
    notes_by_file = {}
    for file_id in notebook.files.filter(pk__gte=first).values_list("pk", flat=True):
        kept = grown[first].start if file_id == first else 0
        in_file = notebook.mentions.filter(file=file_id).order_by("pk")
        notes = [Note(*row) for row in in_file.values_list(*Note._fields)[kept:]]
        delete_rows(Mention, list(in_file.values_list("pk", flat=True)[kept:]))
        if change := grown.get(file_id):
            start = change.start - kept
            notes[start : start + len(change.old)] = change.new
        notes_by_file[file_id] = notes
    _append(notebook, notes_by_file)
    return {note.place for notes in notes_by_file.values() for note in notes}


def _append(notebook: Notebook, notes_by_file: Mapping[int, Sequence[Note]]) -> None:
    seen: Counter[str] = Counter()

    def numbered(note: Note) -> Sequence[object]:
        seen[note.place] += 1
        return *note, seen[note.place]

    fields = [*Note._fields, "ordinal"]
    for file_id, notes in notes_by_file.items():
        insert_rows(Mention, fields, map(numbered, notes), notebook_id=notebook.pk, file_id=file_id)


def _renumber(notebook: Notebook, places: set[str]) -> None:
    number = Window(RowNumber(), partition_by="place", order_by="pk")
    mentions = notebook.mentions.filter(_naming(places)).annotate(number=number)
    wrong = mentions.exclude(ordinal=F("number")).values_list("pk", "number")
    update_rows(Mention, ["ordinal"], {pk: [ordinal] for pk, ordinal in wrong})


def _review(notebook: Notebook, places: set[str] | None = None) -> None:
    """Work out again the flags of these places, or of all."""
    sites = dict(notebook.mentions.construction_sites().values_list("place", "pk"))
    chosen = Q() if places is None else _naming(with_other_spellings(places, sites))
    columns = ["pk", "file_id", "line", "place", "comment", "matches"]
    mentions = notebook.mentions.filter(chosen) if chosen else _by_file(notebook)
    oldest_first = mentions.dated().order_by("on", "pk")
    notes = oldest_first.values_list(*columns, named=True).iterator()
    flags = [
        (note.file_id, note.line, note.place, note.place in sites, kind.value, cause, subject)
        for note, kind, cause, subject in doubts(notes, sites, notebook.phrases)
    ]
    notebook.flags.filter(chosen).delete()
    fields = ["file_id", "line", "place", "listed", "kind", "cause", "subject"]
    insert_rows(Flag, fields, flags, notebook_id=notebook.pk)


def _by_file(notebook: Notebook) -> MentionQuerySet:
    """All its mentions. The index by file reads them as they lie, and the others jump about."""
    return Mention.objects.filter(file__notebook=notebook)


def _naming(places: Collection[str]) -> Q:
    """The rows of these places or, where they are many, all rows."""
    return Q(place__in=places) if len(places) < _MOST_PLACES_IN_A_QUERY else Q()


def _recount(notebook: Notebook) -> None:
    """Outside the history, since the counts follow from what is in it."""
    mentions = notebook.mentions
    own_day = Coalesce("day", "added")
    days = list(_by_file(notebook).aggregate(first=Min(own_day), last=Max(own_day)).values())
    undated = Mention.objects.filter(file=OuterRef("pk"), day=None, added=None)
    days += notebook.files.filter(Exists(undated)).values_list("day", flat=True)
    days = [day for day in days if day]
    totals = {
        "entry_count": mentions.count(),
        "place_count": mentions.filter(ordinal=1).count(),
        "site_count": mentions.matching().values("place").distinct().count(),
        "first_day": min(days, default=None),
        "last_day": max(days, default=None),
    }
    notebook.as_queryset().update(**totals)
    notebook.refresh_from_db(fields=list(totals))
