"""A table's status column, which says whether each guest is booked or withdrawn."""

from collections.abc import Sequence

from config.formats.headings import heading_words, split_wordings
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import quote
from talkshow.parsing.columns import AT, WITHDRAWN

_BOOKED = (
    "booked, confirmed, accepted, approved, active, attending, coming, going, scheduled, invited, "
    "pending, tentative, maybe, tbc, ok, yes, y, true, complete, completed, ip address, "
    "是, 確認, 确认, 確定, 确定, 出席, 參加, 参加, 報名, 报名, 待確認, 待确认, 待定, 正常"
)
_NO = split_wordings("no, n, false, 否")


def read_statuses(rows: Sequence[Row], header: Header, report: Report) -> dict[str, bool]:
    """Return whether each of the column's values means withdrawn, and ask about an unknown one."""
    if (at := header.positions.get("status")) is None:
        return {}
    heading = set(header.words[at])
    is_tick = any(map(heading.issuperset, split_wordings(WITHDRAWN)))
    found: dict[str, bool] = {}
    unknown = None
    for row in rows:
        if (text := row.cells[AT["status"]]) in found:
            continue
        words = heading_words(text)
        if is_tick:
            found[text] = text not in ("", "-", "0") and words not in _NO
        else:
            found[text] = words in _NO or _starts_with(words, WITHDRAWN)
            if text and not found[text] and not _starts_with(words, _BOOKED):
                unknown = unknown or row
    if unknown and "status" not in header.chosen:
        report.ask(
            unknown,
            f"Lineup doesn't know the status {quote(unknown.cells[AT['status']])}. If it means "
            "that the guest won't appear, change it to “Withdrawn”. Or are such guests booked?",
            "column",
            {header.choice("status", at): "They are booked", "status=": "Leave the column out"},
            [at],
        )
    return found


def _starts_with(words: list[str], wordings: str) -> bool:
    return any(words[: len(each)] == each for each in split_wordings(wordings))
