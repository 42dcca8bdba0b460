"""Each file's packed notes become rows, and each decision a note or a state.

The history is rewritten to match. It is walked from the newest change back, which gives the files
and decisions as each change found them. What a change did to notes is then the difference between
the notes that follow from its two sides.
"""

import csv
import io
import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_Values = dict[str, Any]
_Rows = dict[int, _Values]

_NOTEBOOK, _FILE, _MARK = "campus.notebook", "campus.notefile", "campus.mark"
_PHRASE = "under construction"
_FILE_SPAN = 2**36
_GAP = 2**14
_FINISHED = re.compile(
    r"(?:(?:(?:the )?(?:construction|works?) )?(?:(?:is|are|has been|now|all) )*"
    r"(?:finished|completed?|done|re-?opened|open again|no longer under construction)"
    r"(?: now| today| yesterday)?"
    r"|(?:工程|施工)?(?:已經?|已经)?(?:完工|竣工|重新開放|重新开放)了?|(?:工程|施工)已?(?:完成|完畢|完毕|結束|结束))"
    r" ?(?:$|[.,;!(。、—✅✔✓🎉]|[-\u2013] )(?!.*%)"
)
# How the history quoted a file's text, which only editors may now see.
_QUOTED_LINE = re.compile(r"\bline [\d,]+: |\b(?:added|removed|moved) .* (?:at|to) line \d")
_MAX_DETAILS = 250
_NOTE_FIELDS = [
    *["notebook_id", "file_id", "position", "place", "comment", "day", "added"],
    *["chosen_state", "search_text", "says_finished"],
]
_READ_FIELDS = ["file_id", "place", "comment", "day"]


def _unpack(entries: str) -> Iterator[list[Any]]:
    """Yields each note's line, place, comment, written day, day added and stamp."""
    if entries.startswith("["):  # The second release packed them as JSON.
        yield from json.loads(entries)
        return
    line = 0
    for step, place, comment, day, added, stamp in csv.reader(io.StringIO(entries)):
        line += int(step)
        yield [line, place, comment, day or None, added or None, int(stamp)]


def _quote(text: str, most: int = 40) -> str:
    return f"“{text}”" if len(text) <= most else f"“{text[: most - 1]}…”"


def _lower(text: str) -> str:
    return text.encode().lower().decode()  # Only A to Z have a letter case.


def _when(note: _Values) -> tuple[str, int]:
    return note["day"] or note["added"], note["position"]


class _Campus:
    """The notebooks, files and decisions at one point of the history, and the notes they give."""

    def __init__(self, apps: Apps) -> None:
        self._searchable = apps.get_model("campus.Mention")._meta.get_field("search_text").text_of
        self.ids: dict[object, int] = {}
        self.records: dict[str, _Rows] = {}
        for label in [_NOTEBOOK, _FILE, _MARK]:
            self.records[label] = {}
            for values in apps.get_model(label)._base_manager.values():
                if "day" in values:
                    values["day"] = str(values["day"])
                self.records[label][values["id"]] = values

    def _id(self, *key: object) -> int:
        return self.ids.setdefault(key, len(self.ids) + 1)

    def number_in_order(self) -> None:
        """Give out ids in reading order, since a day's notes count in the order of their ids."""
        order = []
        for notebook in self.records[_NOTEBOOK]:
            order += [(notebook, note["position"], pk) for pk, note in self.notes(notebook).items()]
        new = {pk: number for number, (_, _, pk) in enumerate(sorted(order), 1)}
        self.ids = {key: new[pk] for key, pk in self.ids.items()}

    def with_ids(self, file: int, notes: Iterable[list[Any]]) -> dict[int, list[Any]]:
        """A note has one id at every point of the history, for as long as its words stay."""
        seen: Counter[tuple[str, str]] = Counter()
        found = {}
        for note in notes:
            words = note[1], note[2]
            seen[words] += 1
            found[self._id(file, *words, seen[words])] = note
        return found

    def lines(self, file: int, entries: str) -> str:
        notes = self.with_ids(file, _unpack(entries))
        return " ".join(f"{pk}:{note[0]}" for pk, note in notes.items())

    def _of(self, label: str, notebook: int) -> list[tuple[int, _Values]]:
        rows = self.records[label].items()
        return sorted((pk, row) for pk, row in rows if row["notebook_id"] == notebook)

    def declined(self, notebook: int) -> list[str]:
        """Returns the offers and the hints that someone said no to."""
        found = []
        for _, mark in self._of(_MARK, notebook):
            if mark["kind"] == "dismissed":
                found.append(mark["place"] if mark["cause"] == "not a phrase" else mark["cause"])
        return found

    def _note(self, notebook: int, place: str, comment: str, **values: object) -> _Values:
        phrases = self.records[_NOTEBOOK][notebook]["extra_phrases"].splitlines()
        text = self._searchable(place, comment)
        words = text.partition("\n")[2]
        clause = _FINISHED.match(words)
        rest = words[clause.end() :] if clause else words
        says_finished = clause is not None and _PHRASE not in rest
        rest_has_phrase = any(self._searchable(phrase) in rest for phrase in phrases)
        says_extra_phrase = any(_lower(phrase) in _lower(comment) for phrase in phrases)
        return {
            "notebook_id": notebook,
            "file_id": None,
            "place": place,
            "comment": comment,
            "chosen_state": None,
            "search_text": text,
            "says_finished": says_finished,
            "phrase_is_in_finish": says_finished and not rest_has_phrase,
            "says_extra_phrase": says_extra_phrase,
            "matches": says_extra_phrase or _PHRASE in _lower(comment),
            **values,
        }

    def notes(self, notebook: int) -> _Rows:
        notes = {}
        by_place = defaultdict(list)
        for file_id, file in self._of(_FILE, notebook):
            position = file_id * _FILE_SPAN + _FILE_SPAN // 4
            for pk, packed in self.with_ids(file_id, _unpack(file["entries"])).items():
                _, place, comment, day, added, stamp = packed
                where = {"file_id": file_id, "position": position}
                when = {"day": day, "added": added or file["day"], "stamp": stamp}
                notes[pk] = self._note(notebook, place, comment, **where, **when)
                by_place[place].append(notes[pk])
                position += _GAP

        # Dismissals come first, since a decision that the work is over outranks them.
        marks = sorted(self._of(_MARK, notebook), key=lambda each: each[1]["kind"] != "dismissed")
        for pk, mark in marks:
            on_place = by_place[mark["place"]]
            if mark["kind"] == "dismissed":
                _keep_dismissed(mark, on_place)
                continue
            position = _close(mark, on_place)
            if mark["kind"] == "finished":
                values = {"day": mark["day"], "added": mark["day"], "position": position}
                finish = self._note(notebook, mark["place"], "", chosen_state="finished", **values)
                notes[self._id(pk)] = finish
        return notes


def _keep_dismissed(mark: _Values, notes: list[_Values]) -> None:
    """Someone said that the work goes on, so the words that seemed to end it don't count."""
    if mark["cause"].endswith("seems to deny the phrase."):
        for note in [note for note in notes if note["matches"]][:1]:
            if note["says_finished"]:
                note["chosen_state"] = _PHRASE
        return
    is_dismissed = False
    for note in sorted(notes, key=_when):
        if mark["cause"].endswith(f"later called finished: {_quote(note['comment'])}."):
            is_dismissed = True
        elif note["matches"] and not note["says_finished"]:
            is_dismissed = False
        if is_dismissed and note["says_finished"]:
            note["chosen_state"] = _PHRASE if note["matches"] else "neither"


def _close(mark: _Values, notes: list[_Values]) -> int:
    """Ends the work that a decision ended, and returns the position for a note that says so."""
    covered: list[_Values] = []
    standing: list[_Values] = []
    for note in notes:
        if note["matches"]:
            is_covered = note["stamp"] <= mark["stamp"] or _when(note)[0] < mark["day"]
            (covered if is_covered else standing).append(note)

    def that_day(some: list[_Values]) -> list[int]:
        return [position for day, position in map(_when, some) if day == mark["day"]]

    position = max(that_day(covered), default=0) + 1
    if later := that_day(standing):
        position = min(later) - 1
    for note in covered:
        if mark["kind"] == "no site" or _when(note) > (mark["day"], position):
            note["chosen_state"] = "neither"
    return position


# The history.


def _whole(value: Any, now: Any) -> Any:
    """Returns a value of a step, which holds a long text as a patch to the text that it left."""
    if not (isinstance(value, list) and isinstance(now, str)):
        return value
    digest, start, removed, lines = value
    if sha256(now.encode()).hexdigest() != digest:
        raise LookupError("Something changed the text without recording it.")
    text = now.split("\n")
    text[start : start + removed] = lines
    return "\n".join(text)


def _sides(campus: _Campus, diffs: list[Any]) -> list[tuple[str, int, _Values, _Values]]:
    """Returns each record's label, id and whole values before and after. A side may be empty."""
    found = []
    for label, names, rows in diffs:
        for pk, *sides in rows:
            now = campus.records[label].get(pk, {})
            if sides[1] and not now:
                raise LookupError("Something deleted the record without recording it.")
            before, after = (dict(zip(names, side or (), strict=False)) for side in sides)
            for side in [before, after]:
                for name in side.keys() & {"name", "text", "entries", "extra_phrases"}:
                    side[name] = _whole(side[name], now.get(name))
            found.append((label, pk, before, after))
    return found


def _diff(label: str, rows: list[tuple[int, _Values, _Values]]) -> list[Any]:
    names = _NOTE_FIELDS if label == "campus.mention" else list(rows[0][1] or rows[0][2])
    packed = []
    for pk, *sides in rows:
        before, after = ([side[name] for name in names] if side else None for side in sides)
        if before != after:
            packed.append([pk, before, after])
    return [label, names, packed]


def _step_back(campus: _Campus, diffs: list[Any], notes: dict[int, _Rows]) -> list[Any]:
    """Takes `campus` and its `notes` back to before a change, and returns that one's new diffs."""
    sides = _sides(campus, diffs)
    notebooks = set()
    for label, pk, before, after in sides:
        if label != _NOTEBOOK:
            notebooks.add((before or after)["notebook_id"])
        elif before.get("extra_phrases") != after.get("extra_phrases"):
            notebooks.add(pk)
    notebooks &= notes.keys()
    declined = {pk: campus.declined(pk) for pk in notebooks}

    rows = defaultdict(list)
    for label, pk, before, after in sides:
        records = campus.records[label]
        if before:
            records[pk] = records.get(pk, {}) | before
        else:
            del records[pk]
        if label == _FILE:
            for side in filter(None, [before, after]):
                side["lines"] = campus.lines(pk, side.pop("entries"))
        if label != _MARK:
            rows[label].append((pk, before, after))

    declining = []
    for notebook in sorted(notebooks):
        earlier, later = campus.notes(notebook), notes[notebook]
        for pk in sorted(earlier.keys() | later.keys()):
            rows["campus.mention"].append((pk, earlier.get(pk, {}), later.get(pk, {})))
        notes[notebook] = earlier
        was = campus.declined(notebook)
        declining.append((notebook, {"declined": was}, {"declined": declined[notebook]}))
    new = [_diff(label, some) for label, some in [*rows.items(), (_NOTEBOOK, declining)] if some]
    return [diff for diff in new if diff[2]]


def _rewrite_history(
    apps: Apps, campus: _Campus, notes: dict[int, _Rows], wanted: dict[tuple[int, str], str | None]
) -> None:
    """It also gives each file's text in `wanted` its packed notes, if the history has them."""

    def look_for_texts() -> None:
        for pk, file in campus.records[_FILE].items():
            if wanted.get((pk, file["text"]), "") is None:
                wanted[pk, file["text"]] = file["entries"]

    look_for_texts()
    changes = apps.get_model("web.Change").objects
    of_campus = changes.filter(entries__result__startswith="campus.").exclude(steps=None)
    for pk in sorted(set(of_campus.values_list("pk", flat=True)), reverse=True):
        steps = json.loads(zlib.decompress(changes.get(pk=pk).steps))
        try:
            steps["diffs"] = _step_back(campus, steps["diffs"], notes)
        except LookupError:  # It could not have been undone before, either.
            changes.filter(pk=pk).update(steps=None, needs=[])
            continue
        changes.filter(pk=pk).update(steps=zlib.compress(json.dumps(steps).encode(), 1))
        look_for_texts()


def _note_lines(steps: bytes | None) -> Iterator[str]:
    """Yields a line for each note that a rewritten change added, removed or gave another date."""
    for label, names, rows in json.loads(zlib.decompress(steps))["diffs"] if steps else ():
        if label != "campus.mention":
            continue
        for _, *sides in rows:
            before, after = (dict(zip(names, side or (), strict=False)) for side in sides)
            note = after or before
            words = f"a note on {_quote(note['place'])}"
            if note["comment"]:
                words += f": {_quote(note['comment'], 200)}"
            if not (before and after):
                yield f"{'Added' if after else 'Removed'} {words}"
            elif _when(before)[0] != _when(after)[0]:
                yield f"Changed the date of {words}"


def _reword_history(apps: Apps, schema_editor: object) -> None:
    """Tells of each edit of a file's text by the notes that it changed, and quotes no line."""
    changes = apps.get_model("web.Change").objects
    of_campus = changes.filter(entries__result__startswith="campus.")
    for pk in sorted(set(of_campus.values_list("pk", flat=True))):
        change = changes.get(pk=pk)
        if not any(map(_QUOTED_LINE.search, change.details)):
            continue
        details = []
        for line in change.details:
            if _QUOTED_LINE.search(line):
                line = f"Edited the text of {_quote(line.partition(': ')[0])}"
                if _QUOTED_LINE.search(change.summary):
                    undoing = re.match("(?:Undid: |Redid: )?", change.summary)
                    change.summary = f"{undoing[0] if undoing else ''}{line}"
                    continue
            details.append(line)
        details += _note_lines(change.steps)
        if (rest := len(details) - _MAX_DETAILS) > 0:
            details[_MAX_DETAILS:] = [f"And {rest:,} more"]
        changes.filter(pk=pk).update(summary=change.summary, details=details)


# The last readings, which held each file's text as it came.


def _notes_that_came(text: str, file: _Values | None) -> Iterator[list[Any]]:
    """Yields the notes of a text that the history no longer has.

    A line that the file still has gives the notes that it gives there. Someone changed or removed
    any other, and its plain reading is enough to keep the next file from bringing it back.
    """
    lines = file["text"].split("\n") if file else []
    by_line = defaultdict(list)
    for note in _unpack(file["entries"]) if file else ():
        by_line[note[0]].append(note)
    known = {line: by_line[number] for number, line in enumerate(lines, 1)}
    for line in text.split("\n"):
        if line in known:
            yield from known[line]
            continue
        plain = re.sub(r"^[-*•\d.) ]*+(?<= )", "", line.rpartition("\t")[2])
        for part in re.split("[,，](?=[^,，:：]++[:：])", plain):
            words = re.split("[:：]", part, maxsplit=1)
            if len(words) == 1:
                words = re.split("[,;\t|]", line.strip("|"))
            if len(words) > 1:
                yield [0, words[0].strip(' "'), words[1].strip(' ",，'), None]


def _reading(
    campus: _Campus, files: list[Any], today: _Rows, packed: dict[tuple[int, str], str | None]
) -> _Values:
    converted = []
    for pk, name, text in files:
        entries = packed[pk, text]
        came = _unpack(entries) if entries else _notes_that_came(text, today.get(pk))
        notes = campus.with_ids(pk, came)
        rows = [[pk, *note[1:4]] for note in notes.values()]
        if name:  # A file that was made by hand has none.
            converted.append([pk, name, {"fields": _READ_FIELDS, "pks": list(notes), "rows": rows}])
    return {"files": converted}


def _convert(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    mention = apps.get_model("campus.Mention")
    campus = _Campus(apps)
    campus.number_in_order()
    notes = {pk: campus.notes(pk) for pk in sorted(campus.records[_NOTEBOOK])}
    for notebook, rows in notes.items():
        fields = [*_NOTE_FIELDS, "says_extra_phrase", "phrase_is_in_finish"]
        made = (mention(pk=pk, **{name: row[name] for name in fields}) for pk, row in rows.items())
        mention.objects.bulk_create(made, batch_size=1000)
        notebooks = apps.get_model(_NOTEBOOK)._base_manager.filter(pk=notebook)
        notebooks.update(declined=campus.declined(notebook))
    today = dict(campus.records[_FILE])
    for pk, file in today.items():
        apps.get_model(_FILE).objects.filter(pk=pk).update(lines=campus.lines(pk, file["entries"]))

    readings = apps.get_model("web.LastReading").objects.filter(result__startswith="campus.")
    last = {reading.pk: json.loads(reading.data) for reading in readings}
    packed: dict[tuple[int, str], str | None] = {}
    for files in last.values():
        packed.update({(pk, text): None for pk, _, text in files})
    _rewrite_history(apps, campus, notes, packed)
    for pk, files in last.items():
        data = json.dumps(_reading(campus, files, today, packed), separators=(",", ":"))
        readings.filter(pk=pk).update(data=data)

    # The history and the readings hold ids of notes that are gone. No new note may take one.
    if notes:
        values = {"notebook_id": min(notes), "position": 0, "place": "last"}
        highest = mention.objects.create(pk=len(campus.ids) + 1, **values)
        for statement in schema_editor.connection.ops.sequence_reset_sql(no_style(), [mention]):
            schema_editor.execute(statement, None)
        highest.delete()


def _pass_on_permissions(apps: Apps, schema_editor: object) -> None:
    """Notes were edited through their files, so whoever could edit those can edit notes."""
    permissions = apps.get_model("auth.Permission").objects.filter(content_type__app_label="campus")
    for on_files in permissions.filter(codename__endswith="_notefile"):
        for on_notes in permissions.filter(
            codename=on_files.codename.replace("notefile", "mention")
        ):
            on_notes.group_set.add(*on_files.group_set.all())
            on_notes.user_set.add(*on_files.user_set.all())


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("campus", "0010_note_records"),
    ]

    operations = [
        migrations.RunPython(_convert),
        migrations.RunPython(_reword_history),
        migrations.RunPython(_pass_on_permissions),
    ]
