"""A table's status column, which says whether each guest is booked or withdrawn."""

from collections.abc import Sequence

from config.formats.headings import heading_words, split_wordings
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import quote
from talkshow.parsing.columns import AT, WITHDRAWN

_BOOKED = (
    "booked, confirmed, accepted, approved, active, attending, coming, going, scheduled, invited, "
    "pending, tentative, maybe, tbc, ok, yes, y, true, 1, complete, completed, ip address, "
    "是, 確認, 确认, 確定, 确定, 出席, 參加, 参加, 報名, 报名, 待確認, 待确认, 待定, 正常"
)
_NO = "no, n, false, 0, 否"
# These stand under a heading such as `Withdrawn`. So may a tick, which has no words, or a date.
_TICKED = "x, v, yes, y, true, 是"
_NOT_TICKED = _NO + ", n/a, none, not yet, 沒有, 没有, 無, 无"


def read_statuses(rows: Sequence[Row], header: Header, report: Report) -> dict[str, bool]:
    """Return whether each of the column's values means withdrawn, and ask about an unknown one."""
    if "status" not in header.positions:
        return {}
    at = header.positions["status"]
    is_withdrawn = _is_ticked if _holds(header.words[at], WITHDRAWN) else _says_withdrawn
    found: dict[str, bool | None] = {"": False}
    for row in rows:
        text = row.cells[AT["status"]]
        if text in found:
            continue
        found[text] = is_withdrawn(text)
        if found[text] is None:
            report.ask(
                row,
                f"Lineup doesn't know the status {quote(text)}. Change it in the file to one such "
                "as “Booked” or “Withdrawn”. Or should the column be left out?",
                "column",
                {"status=": "Leave the column out"},
                [at],
            )
            break
    return {text: bool(withdrawn) for text, withdrawn in found.items()}


def _says_withdrawn(text: str) -> bool | None:
    """Return whether a status means withdrawn, or None if that is not sure."""
    words = heading_words(text)
    if words in split_wordings(_NO) or _starts_with(words, WITHDRAWN):
        return True
    if _starts_with(words, _BOOKED) and not _holds(words, WITHDRAWN):
        return False
    return None


def _is_ticked(text: str) -> bool | None:
    """Return whether a cell under `Withdrawn` is marked, or None if that is not sure."""
    words = heading_words(text)
    if text in {"-", "–", "—", "☐"} or words in split_wordings(_NOT_TICKED):
        return False
    if not words or text[0].isdecimal() or _starts_with(words, f"{_TICKED}, {WITHDRAWN}"):
        return True
    return None


def _starts_with(words: list[str], wordings: str) -> bool:
    return any(words[: len(each)] == each for each in split_wordings(wordings))


def _holds(words: list[str], wordings: str) -> bool:
    return any(map(set(words).issuperset, split_wordings(wordings)))
