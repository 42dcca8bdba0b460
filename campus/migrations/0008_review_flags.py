"""Flags follow from the notes, so they are worked out again, with their kinds and by date."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.apps.registry import Apps
from django.db import migrations
from django.db.models.functions import Coalesce

_PHRASE = "under construction"
_NOT = r"(?:\b(?:not|never|no longer|no more|formerly|previously)|n't)\W{1,3}(?:\w{1,12} ){0,2}"
_DONE = r"(?:\b(?:finished|completed?|done|(?:re-?)?open(?:ed)?|ready)\b|完工|竣工)"
_DENIAL = re.compile(rf"{_NOT}{_PHRASE}|{_PHRASE}\W{{1,3}}(?:no longer|no more)\b")
_WHOLE_WORDS = re.compile(rf"(?<![a-z]){_PHRASE}(?![a-z])")
_UNFINISHED = re.compile(rf"(?:{_NOT}|\b(?:almost|nearly|half|be|until) |[未預预].{{0,12}}){_DONE}")
_NEAR_MISS = re.compile(r"under[\W_]*(?:constr|contruc|consruc|constuc|costruc)[a-z]*")
_WORDINGS = re.compile(
    "施工中|整修中|維修中|维修中|工事中|공사 ?중|renovation|refurbishment|under repair|"
    "closed for repair|being rebuilt|building works?|construction works?|roadworks"
)


class _Doubt(NamedTuple):
    note: Any
    kind: str
    cause: str
    subject: str = ""


def _quote(text: str) -> str:
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def _folded_comment(note: Any) -> str:
    return str(note.search_text).partition("\n")[2]


def _squeezed(place: str) -> str:
    return place.casefold().replace(" ", "")


def _on_listing(note: Any, twin: str) -> Iterator[_Doubt]:
    name = _quote(note.place)
    if _DENIAL.search(_folded_comment(note)):
        yield _Doubt(note, "denied", f"{name} is listed, but its comment seems to deny the phrase.")
    if not _WHOLE_WORDS.search(_folded_comment(note)):
        yield _Doubt(note, "inside", f"{name} is listed, but the phrase stands inside other words.")
    if twin != note.place:
        cause = f"{name} and {_quote(twin)} are both listed, and differ only in case or spacing."
        yield _Doubt(note, "twin", cause, twin)


def _ends_work(note: Any) -> bool:
    comment = _folded_comment(note)
    if note.matches:
        return bool(_DENIAL.search(comment))
    return bool(re.search(_DONE, comment)) and not _UNFINISHED.search(comment)


def _on_unlisted(note: Any) -> _Doubt | None:
    unlisted = f"{_quote(note.place)} is not listed"
    written = note.comment.encode().lower().decode()  # Only A to Z have a letter case.
    if _NEAR_MISS.search(_folded_comment(note)):
        found = _NEAR_MISS.search(written)
        cause = f"{unlisted}: {_quote(note.comment)} is a near miss."
        return _Doubt(note, "near miss", cause, found[0][:100] if found else "")
    if re.search(_PHRASE, note.place, re.IGNORECASE | re.ASCII):
        return _Doubt(note, "in name", f"{unlisted}: the phrase is in its name, not its comment.")
    if found := _WORDINGS.search(written):
        return _Doubt(note, "wording", f"{unlisted}, but a note says {_quote(found[0])}.", found[0])
    return None


def _doubts(notes: Iterable[Any], sites: dict[str, int]) -> Iterator[_Doubt]:
    """`notes` come oldest first. `sites` maps each listed place to the note that lists it."""
    spellings = {_squeezed(place): place for place in sorted(sites, key=lambda p: -sites[p])}
    begun: set[str] = set()
    standing: dict[str, _Doubt] = {}
    for note in notes:
        place = note.place
        if place not in sites:
            if place not in standing and (doubt := _on_unlisted(note)):
                standing[place] = doubt
            continue
        if sites[place] == note.pk:
            yield from _on_listing(note, spellings[_squeezed(place)])
        elif place in begun and _ends_work(note):
            cause = f"{_quote(place)} is listed, but later called finished: {_quote(note.comment)}."
            standing.setdefault(place, _Doubt(note, "finished", cause))
            continue
        if note.matches:  # The work has begun, or begun again.
            begun.add(place)
            standing.pop(place, None)
    yield from standing.values()


def _review(apps: Apps, schema_editor: object) -> None:
    flags = apps.get_model("campus.Flag").objects
    columns = ["pk", "file_id", "line", "place", "comment", "search_text", "matches"]
    for pk in list(apps.get_model("campus.Notebook")._base_manager.values_list("pk", flat=True)):
        mentions = apps.get_model("campus.Mention").objects.filter(notebook=pk)
        sites = dict(mentions.filter(matches=True).order_by("-pk").values_list("place", "pk"))
        oldest_first = mentions.order_by(Coalesce("day", "added", "file__day"), "pk")
        stored = {(each.place, each.cause): each.pk for each in flags.filter(notebook=pk)}
        notes = oldest_first.values_list(*columns, named=True)
        found = [
            flags.model(
                pk=stored.get((note.place, cause)),
                notebook_id=pk,
                file_id=note.file_id,
                line=note.line,
                place=note.place,
                listed=note.place in sites,
                kind=kind,
                cause=cause,
                subject=subject,
            )
            for note, kind, cause, subject in _doubts(notes, sites)
        ]
        flags.filter(notebook=pk).delete()
        flags.bulk_create(found)


class Migration(migrations.Migration):
    dependencies = [("campus", "0007_phrases")]

    operations = [migrations.RunPython(_review, migrations.RunPython.noop)]
