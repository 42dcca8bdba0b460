"""What was read from a file, in the form that the history stores with it."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from campus.parsing import ParsedEntry
from config.web.history.wording import _shown

_ENTRY = ["line", "place", "comment", "day", "added", "stamp"]


def _entry(parsed: ParsedEntry, stamp: int = 0) -> tuple[Any, ...]:
    """In the order of `_ENTRY`."""
    return *parsed, parsed.day and parsed.day.isoformat(), None, stamp


def _pack(entries: Iterable[Sequence[Any]]) -> str:
    return json.dumps(list(entries), ensure_ascii=False, default=str)


def _days_added(file: dict[str, Any]) -> dict[tuple[int, str, int], date]:
    """By each note's line, place and stamp."""
    return {
        (line, place, stamp): date.fromisoformat(added or file["day"])
        for line, place, _, _, added, stamp in json.loads(file["entries"])
    }


def _moves(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """What a file's entries alone tell of a change to it."""
    if old["entries"] == new["entries"] or old["day"] != new["day"]:
        return []
    before, after = _days_added(old), _days_added(new)
    moves = [
        f"line {note[0]:,} dated {_shown(before[note])} → {_shown(day)}"
        for note, day in after.items()
        if before.get(note, day) != day
    ]
    return moves[:1] or ["the same text, read differently"] * (old["text"] == new["text"])
