"""A change in plain words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from django.utils.dateformat import format as format_date
from django.utils.text import capfirst, get_text_list

from config.web.history.diffs import Diff, RowChange, tracked_fields
from config.web.history.tracked import Tracked, count_of

_MAX_LINES = 250  # Enough for any list that is typed by hand.


def display_value(value: object) -> str:
    match value:
        case None | "":
            return "none"
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return str(value)
        case date():
            return format_date(value, "j F Y")
        case _:
            return f"“{value}”"


def summarize(diffs: Sequence[Diff], lines: Sequence[str]) -> str:
    """Return the only line of detail, or else the counts of what changed."""
    if len(lines) == 1:
        return lines[0]
    return capfirst(get_text_list(list(_counts(diffs)), "and"))


def _counts(diffs: Sequence[Diff]) -> Iterator[str]:
    for diff in diffs:
        if not diff.model.result_field:
            yield f"changed the {diff.model._meta.verbose_name}"
            continue
        counts = Counter(map(_verb, diff.rows))
        for verb in ["added", "removed", "changed"]:
            if counts[verb]:
                yield f"{verb} {count_of(diff.model, counts[verb])}"


def _verb(row: RowChange) -> str:
    if row.before is None:
        return "added"
    return "removed" if row.after is None else "changed"


def detail_lines(diffs: Sequence[Diff]) -> list[str]:
    """Return each value before and after, with a line for each record or set of equal ones."""
    # What changes in a result's hidden fields, such as its link, is for the summary to tell.
    rows = []
    for diff in diffs:
        for row in diff.rows:
            if diff.model.result_field or _visible_changes(diff, row):
                rows.append((diff, row))
    counts = Counter((diff.model, _line(diff, row)) for diff, row in rows[:_MAX_LINES])
    lines = []
    for (model, line), count in counts.items():
        lines.append(f"{line} ({count_of(model, count)})" if count > 1 else line)
    if len(rows) > _MAX_LINES:
        lines.append(f"And {len(rows) - _MAX_LINES:,} more")
    return lines


def _line(diff: Diff, row: RowChange) -> str:
    model = diff.model
    if row.before is None or row.after is None:
        record = model(**diff.named(row.before or row.after or ()))
        return f"{capfirst(_verb(row))} {record.describe()}"
    old, new = diff.named(row.before), diff.named(row.after)
    changes = []
    for name in _visible_changes(diff, row):
        before = display_field(model, name, old[name])
        after = display_field(model, name, new[name])
        words = model.describe_edit(name, old[name], new[name]) or f"{before} → {after}"
        changes.append(f"{field_label(model, name)} {words}")
    if not changes:
        return f"Changed {model(**old).label}"
    if model.result_field:
        return f"{model(**old).label}: {', '.join(changes)}"
    return capfirst(", ".join(changes))


def _visible_changes(diff: Diff, row: RowChange) -> list[str]:
    fields = tracked_fields(diff.model)
    return [name for name in diff.altered(row) if fields[name].editable]


def field_label(model: type[Tracked], name: str) -> str:
    """Return the field's name in words, without its unit."""
    return re.sub(r" \(\w+\)$", "", str(tracked_fields(model)[name].verbose_name))


def display_field(model: type[Tracked], name: str, value: object) -> str:
    field = tracked_fields(model)[name]
    if field.is_relation and value:
        related = model.related_model(field.name)._base_manager.filter(pk=str(value))
        return display_value(related.first())
    return model.describe_value(name, value) or display_value(field.to_python(value))
