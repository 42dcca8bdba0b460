"""Lineup's JSON export, read as a table whose headings are the records' keys."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count

from config.formats.limits import MAX_JSON_VALUES, MAX_RECORDS, TOO_MANY
from config.formats.problems import Row, Unreadable
from config.formats.text import tidy

JSON_VERSION = 1

_VERSIONS_READ = {f"{JSON_VERSION}", f"{JSON_VERSION}.0"}
_START = re.compile(r'\s*+(?:(?://|#).*+\s*+)?(\{\s*+["}]|\[\s*+\{)')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]++|\\.)*+"|\{')
_MAX_KEYS = 50


def _over_limit(limit: str) -> Unreadable:
    return Unreadable(f"This JSON is over the limit of {limit}. Save the data as CSV.")


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def json_rows(text: str) -> Iterator[Row]:
    records = _records(text)
    keys = list(dict.fromkeys(chain.from_iterable(records)))
    if len(keys) > _MAX_KEYS:
        raise _over_limit(f"{_MAX_KEYS} different keys")
    if not keys:
        return
    yield Row(1, "", keys)
    lines = _object_lines(text)
    next(lines)  # The export itself.
    for line, record in zip(lines, records, strict=False):
        cells = [_cell(record.get(key)) for key in keys]
        yield Row(line, ", ".join(cells), cells)


def _cell(value: object) -> str:
    return "" if value is None else tidy(str(value))


def _records(text: str) -> list[dict[str, object]]:
    if text.count(",") + text.count("[") > MAX_JSON_VALUES:
        raise _over_limit(f"{MAX_JSON_VALUES:,} values")
    objects = count()

    def counted(found: dict[str, object]) -> dict[str, object]:
        if next(objects) > MAX_RECORDS:
            raise Unreadable(TOO_MANY)
        return found

    try:
        export = json.loads(text, parse_int=str, parse_float=str, object_hook=counted)
    except json.JSONDecodeError as error:
        raise Unreadable(f"This JSON is damaged or cut off: {error.msg}.", error.lineno) from error
    except RecursionError:
        export = None
    match export:
        case {"lineup": _, "version": version} if str(version) not in _VERSIONS_READ:
            raise Unreadable("This export is from a newer Lineup. Upgrade to read it.")
        case {"lineup": _, "records": [*records]} if all(map(_is_flat, records)):
            return records
    raise Unreadable("This JSON is not a Lineup export. Save the data as CSV instead.")


def _is_flat(record: object) -> bool:
    return isinstance(record, dict) and not any(isinstance(v, dict | list) for v in record.values())


def _object_lines(text: str) -> Iterator[int]:
    """Yield the line on which each object opens, which the json module doesn't tell."""
    line, seen = 1, 0
    for found in _STRING_OR_BRACE.finditer(text):
        if found[0] == "{":
            line += text.count("\n", seen, found.start())
            seen = found.start()
            yield line
