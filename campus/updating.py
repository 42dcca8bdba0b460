"""Files that were read, against a notebook that is already there."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.text import get_text_list

from campus.editing import keep_dates, read_any_text, read_differently, undismissed
from campus.matching import Matches, base_name, match_files
from campus.merging import Edit, merge_text, with_dropped_lines
from campus.models import Notebook, NoteFile
from campus.notes import Note
from campus.options import with_options
from campus.ordering import says
from campus.parsing import ParsedFile
from campus.places import new_stamp
from campus.readings import LastFile, last_files, remember
from campus.rules import phrase_pattern, read_phrases
from config.formats.problems import MISSING, ONCE, Problem
from config.formats.text import counted, free_name, printable, quote, to_number
from config.imports.edits import edits_to
from config.imports.plans import Conflict, Plan
from config.web.history.lines import align, split_lines
from config.web.history.recording import Draft
from config.web.history.wording import describe_line_change, describe_lines, quote_line

_Plan = Plan[Notebook, ParsedFile]


@dataclass
class _Incoming:
    """What a file is to hold."""

    file: NoteFile
    parsed: ParsedFile
    caveats: list[Problem]
    last: LastFile
    """For the next update."""
    notes: list[Note] | None = None
    """None if the file stays as it is."""


def fill_plan(plan: _Plan) -> None:
    notebook, read = plan.result, plan.reading.records
    phrases = _phrases(plan)
    stored = {file.pk: file for file in notebook.files.all()}
    last = last_files(notebook)
    matches = Matches()
    if plan.mode == "update":
        matches = match_files(stored, last, read, keep_edits=plan.keep_edits)
    copies = matches.copies | _ask_about_repeats(plan, matches.repeats, stored)
    gone = list(stored.values()) if plan.mode == "replace" else []
    replaced = {base_name(file.name): file for file in gone}
    names = set() if gone else {file.name for file in stored.values()}

    incoming = []
    for parsed in read:
        if pk := copies.get(parsed.name):
            incoming.append(_update(plan, stored[pk], last.get(pk, LastFile()), parsed))
            continue
        if pk := matches.removed.get(parsed.name):
            words = f"{last.pop(pk).name}: removed in Lineup"
            if plan.keep_edits:
                plan.kept.append(words)
                last[pk] = _as_last(parsed)
                continue
            plan.lost.append(words)
        file = NoteFile(notebook=notebook, name=free_name(parsed.name, names))
        names.add(file.name)
        incoming.append(_add(plan, file, parsed, replaced.get(base_name(file.name))))
    for file in gone:
        plan.gone.append(file.name)
        _note_replaced_edits(plan, file, last.get(file.pk, LastFile()), incoming)
    _list_sites(plan, incoming, gone)
    if added := [quote(each) for each in phrases if each not in notebook.phrases]:
        plan.also = f"added the phrase{pluralize(added)} {get_text_list(added, 'and')}"
        plan.lines["new"][:0] = [f"The extra phrase {each}" for each in added]
    plan.notes = list(dict.fromkeys(plan.notes))

    def write(change: Draft) -> None:
        if plan.also:
            notebook.extra_phrases = "\n".join(phrases)
            notebook.save(update_fields=["extra_phrases"])
        for each in incoming:
            if each.notes is not None:
                each.file.read_as = each.parsed.read_as
                each.file.set_notes(each.parsed.text, each.notes)
                each.file.save()
                if old := replaced.get(base_name(each.file.name)):
                    each.file.carry_marks_from(old)
        for file in gone:
            file.delete()
        staying = {} if plan.mode == "replace" else last
        remember(change, notebook, staying | {each.file.pk: each.last for each in incoming})

    plan.write = write
    plan.reading = replace(plan.reading, caveats=[c for each in incoming for c in each.caveats])
    plan.spared = names - {each.file.name for each in incoming}


def _phrases(plan: _Plan) -> list[str]:
    """The notebook's extra ones, and those that come with the files. Raises BadValue."""
    return read_phrases([*plan.result.phrases, *plan.reading.records[0].phrases])


def _ask_about_repeats(
    plan: _Plan, repeats: Mapping[str, int], stored: Mapping[int, NoteFile]
) -> dict[str, int]:
    """Returns those that the person has called newer copies."""
    copies = {}
    for name, pk in repeats.items():
        if plan.ask_if_same(NoteFile, pk, base_name(stored[pk].name), base_name(name)).answer:
            copies[name] = pk
    return copies


def _as_last(parsed: ParsedFile) -> LastFile:
    return LastFile(parsed.name, printable(parsed.text))


def _caveats(plan: _Plan, parsed: ParsedFile) -> list[Problem]:
    return [each for each in plan.reading.caveats if each.source == parsed.name]


def _add(plan: _Plan, file: NoteFile, parsed: ParsedFile, replaced: NoteFile | None) -> _Incoming:
    plan.new.append(f"{file}, {counted(len(parsed.entries), 'note')}")
    if replaced:
        file.day = replaced.day
        found = align(split_lines(replaced.text), split_lines(parsed.text))
        notes = _dated(plan, replaced, replaced.notes, parsed, found.changed)
    else:
        notes = parsed.notes(None, new_stamp())
    caveats = [replace(each, source=file.name) for each in _caveats(plan, parsed)]
    return _Incoming(file, parsed, caveats, _as_last(parsed), notes)


def _update(plan: _Plan, file: NoteFile, last: LastFile, parsed: ParsedFile) -> _Incoming:
    old = file.version()
    caveats = _caveats(plan, parsed)
    newer = plain = printable(parsed.text)
    was = last.text
    if plan.reading.skipped and any(each.kind == MISSING for each in caveats):
        plan.notes.append(
            f"Nothing is removed from {quote(file.name)}, because Lineup can't tell what a "
            "skipped line names."
        )
        read = {entry.line for entry in parsed.entries}
        plain = with_dropped_lines(file.text, newer, read)
        newer = with_dropped_lines(was, newer, read)
    next_last = LastFile(parsed.name, newer)

    if plan.keep_edits:
        text = _keep_edits(plan, file, was, newer)
    else:
        text = plain
        _note_lost(plan, file, was, newer, text)
    read_as = with_options(parsed.read_as, file.read_as.get("job_options", {}))
    if text != printable(parsed.text) or read_as != parsed.read_as:
        reading = read_any_text(text, read_as, _phrases(plan))
        (parsed,) = reading.records
        # Those about the file as it came, such as its encoding, aren't found again.
        caveats = [each for each in caveats if each.kind == ONCE or (each.line and not each.text)]
        caveats += [each for each in reading.caveats if each.text or not each.line]

    caveats = [replace(each, source=file.name) for each in caveats]
    if with_options(file.read_as, parsed.read_as.get("job_options", {})) == parsed.read_as:
        caveats = undismissed(caveats, text, old)
    if text != newer and text.partition("\n")[0] != file.text.partition("\n")[0]:
        # The lines that stay may be under a new header.
        caveats += [replace(each, source=file.name) for each in read_differently(old, parsed)]
    incoming = _Incoming(file, parsed, caveats, next_last)
    # The same text reads differently when other columns are chosen.
    if text == file.text and [Note(*note[:4]) for note in old.notes] == parsed.notes():
        plan.same.append(file.name)
    else:
        incoming.notes = _dated(plan, file, old.notes, parsed, _list_lines(plan, file, text))
        _note_dropped(plan, file, old.notes, parsed)
    return incoming


def _dated(
    plan: _Plan, file: NoteFile, old: Sequence[Note], parsed: ParsedFile, changed: Mapping[int, int]
) -> list[Note]:
    """A note that the file had keeps the day it was added, and one that is new has today's."""
    notes = parsed.notes(file.as_added(timezone.localdate()), new_stamp())
    pattern = phrase_pattern(*_phrases(plan))
    return keep_dates(old, notes, by_hand=False, changed_lines=changed, pattern=pattern)


def _keep_edits(plan: _Plan, file: NoteFile, last: str, newer: str) -> str:
    prefix = f"line-{file.pk}-"
    take = [to_number(id.removeprefix(prefix)) - 1 for id in plan.take if id.startswith(prefix)]
    merged = merge_text(last, file.text, newer, take)
    plan.kept += [_describe_edit(file, edit) for edit in merged.kept]
    authors = _who_changed(file, merged.conflicts)
    for edit in merged.conflicts:
        conflict = Conflict(
            id=f"{prefix}{edit.id + 1}",
            row=f"{quote_line(edit.was)} in {file}",
            field="line",
            stored=quote_line(edit.stored, unlike=edit.in_file) if edit.stored else "no such line",
            in_file=quote_line(edit.in_file, unlike=edit.stored),
            changed=authors.get(edit, "earlier"),
            taken=edit.id in take,
        )
        plan.conflicts.append(conflict)
    return merged.text


def _who_changed(file: NoteFile, edits: Sequence[Edit]) -> dict[Edit, str]:
    """The latest change that wrote each of these lines, or removed it."""
    found: dict[Edit, str] = {}
    for change, before, after in edits_to(file.notebook, file, "text") if edits else []:
        old, new = (Counter(split_lines(str(text or ""))) for text in (before, after))
        for edit in edits:
            line = edit.stored or edit.was
            if old[line] != new[line]:
                found.setdefault(edit, change.by_and_when)
        if len(found) == len(edits):
            break
    return found


def _describe_edit(file: NoteFile, edit: Edit) -> str:
    if not edit.was:
        return f"{file}: {quote_line(edit.stored)}: added in Lineup"
    if not edit.stored:
        return f"{file}: {quote_line(edit.was)}: removed in Lineup"
    words = f"{file}: {describe_line_change(edit.was, edit.stored)}: changed in Lineup"
    return words if edit.in_file else f"{words}; the file has dropped it"


def _note_lost(plan: _Plan, file: NoteFile, last: str, newer: str, text: str) -> None:
    """The edits that would have been kept, where the file gets `text` instead."""
    merged = merge_text(last, file.text, newer)
    if merged.text != text:
        plan.lost += [_describe_edit(file, edit) for edit in merged.kept + merged.conflicts]


def _note_replaced_edits(
    plan: _Plan, file: NoteFile, last: LastFile, incoming: Iterable[_Incoming]
) -> None:
    if last.text != file.text:
        namesakes = (each for each in incoming if base_name(each.file.name) == base_name(file.name))
        newer = next((each.parsed.text for each in namesakes), "")
        _note_lost(plan, file, last.text, newer or last.text, newer)


def _list_lines(plan: _Plan, file: NoteFile, text: str) -> dict[int, int]:
    """Returns the lines that change, from their old positions to their new ones."""
    old, new = split_lines(file.text), split_lines(text)
    found = align(old, new)
    groups = describe_lines(old, new, found)
    for group, lines in groups.items():
        plan.lines[group] += [f"{file}: {line}" for line in lines]
    counts = [f"{counted(len(lines), 'line')} {group}" for group, lines in groups.items() if lines]
    otherwise = "the same text, read differently" if old == new else "only blank lines changed"
    plan.changed.append(f"{file}: {', '.join(counts) or otherwise}")
    return found.changed


def _note_dropped(plan: _Plan, file: NoteFile, old: Sequence[Note], parsed: ParsedFile) -> None:
    """The plan counts files, so “1 changed” may be all of last week's notes."""
    notes = Counter((note.place, note.comment) for note in old)
    if lost := (notes - Counter((each.place, each.comment) for each in parsed.entries)).total():
        share = f"{lost:,} of its {counted(len(old), 'note')}"
        plan.notes.append(f"The newer {quote(file.name)} drops or rewords {share}.")


def _list_sites(plan: _Plan, incoming: Sequence[_Incoming], gone: Sequence[NoteFile]) -> None:
    """The places that leave the notebook's list or join it, ahead of the lines."""
    written = [each for each in incoming if each.notes is not None]
    rewritten = {file.pk for file in gone} | {each.file.pk for each in written}
    phrases = _phrases(plan)
    by_new_phrase = [says(each) for each in phrases if each not in plan.result.phrases]
    listing = plan.result.mentions.filter(Q(*by_new_phrase, matches__in=[True], _connector=Q.OR))
    found = listing.order_by("pk").values_list("place", "file", "matches")
    rows = list(found) if rewritten or by_new_phrase else []
    before = dict.fromkeys(place for place, _, matches in rows if matches)
    after = dict.fromkeys(place for place, pk, _ in rows if pk not in rewritten)
    pattern = phrase_pattern(*phrases)
    for each in written:
        entries = each.parsed.entries
        after |= dict.fromkeys(e.place for e in entries if pattern.search(e.comment))
    plan.lines["gone"][:0] = [f"{place} leaves the list" for place in before if place not in after]
    plan.lines["new"][:0] = [f"{place} joins the list" for place in after if place not in before]
