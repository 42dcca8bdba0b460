"""The bullets, numbers and tick boxes that start the lines of a list."""

import re
from collections.abc import Callable, Iterable, Iterator

from config.formats.problems import Row

_NUMBER = r"(?:\d{1,6}|[一二三四五六七八九十]{1,3}|[壹貳參肆伍陸柒捌玖拾])"
# U+F0B7 and U+F0A7 are Word's bullets, as pasted. A plain dash is left to each job.
MARKER = re.compile(
    r"(?:(?:[•◦▪▫●○■□◆◇◎★☆※‣⁃·・‧☐☑☒✓✔✅→➤►▶🚧①-⑳\uf0b7\uf0a7]\ufe0f?|\[[ xX]?\]"
    r"|【(?:公告|通知|更新|提醒|注意)】"
    rf"|- (?=\[[ xX]?\]|\d\d?:\d\d)|[(（]{_NUMBER}[)）]、?|{_NUMBER}[、）]"
    rf"|(?:[*+–—]|{_NUMBER}[.)．])(?=[ \u4e00-\u9fff]|$)) *+){{1,2}}"
)
_MARKER_OR_DASH = re.compile(rf"{MARKER.pattern}|- ++")


def without_markers(rows: Iterable[Row], is_record: Callable[[Row], bool]) -> Iterator[Row]:
    for row in rows:
        if (marker := _MARKER_OR_DASH.match(row.cells[0])) and marker[0] != row.cells[0]:
            bare = Row(row.line, row.text, [row.cells[0][marker.end() :], *row.cells[1:]])
            # In `* 35 120` the star is all the name there is.
            if is_record(bare) or not is_record(row):
                row = bare
        yield row
