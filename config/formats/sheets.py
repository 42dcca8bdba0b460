"""Which of a workbook's sheets is read: the one that fits, or else the one that is chosen."""

import time

from config.formats.choices import ReadOptions, chosen_shape
from config.formats.layouts import Fit, Layout
from config.formats.problems import MISSING, TOP, Report, Unreadable
from config.formats.rows import HEAD_LENGTH, TAB, first_rows
from config.formats.sources import Source
from config.formats.text import quote
from config.formats.workbooks import read_workbook

_GOOD_FITS = {Fit.MOSTLY_RECORDS, Fit.MARKED, Fit.HEADER}


def open_workbook(data: bytes, layout: Layout, report: Report, options: ReadOptions) -> Source:
    sheets, hidden = read_workbook(data, report)
    sheets = sheets or {"": ""}
    name = options.get("sheet") or _find_sheet(sheets, hidden, layout, report, options)
    if name not in sheets:
        raise Unreadable(f"This workbook has no sheet {quote(name)} with anything in it.")
    text = sheets[name]
    report.count_lines(text)
    return Source(text, {TAB: first_rows(text, TAB)}, text, list(sheets), name)


def _find_sheet(
    sheets: dict[str, str], hidden: set[str], layout: Layout, report: Report, options: ReadOptions
) -> str:
    # Hundreds of sheets are judged by less of each, to bound the cost.
    length = min(HEAD_LENGTH, 20 * HEAD_LENGTH // len(sheets))
    started = time.thread_time()
    fits = {}
    for name, text in sheets.items():
        shape = chosen_shape({TAB: first_rows(text, TAB, length)}, layout, options)
        fits[name] = (shape.fit, bool(shape.header))
        if shape.header and not shape.header.below:  # This is a template that nobody filled in.
            fits[name] = (Fit.NONE, False)
    # A tiny workbook can unpack to sheets that are slow to judge, and an import may have many.
    report.workbook_seconds += time.thread_time() - started

    fitting = [name for name, (fit, _) in fits.items() if fit in _GOOD_FITS]
    visible = [name for name in fitting if name not in hidden]
    best = options.get("likely_sheet", "")
    if best not in sheets:
        best = max(visible or sheets, key=fits.__getitem__)
        equals = {name: quote(name) for name in visible or fitting if fits[name] == fits[best]}
        if len(equals) > 1:
            report.ask(
                TOP, f"More than one sheet has {layout.holds}. Which is it?", "sheet", equals
            )
            return best
    if unread := [quote(name) for name in sheets if name != best]:
        cause = f"The sheet {quote(best)} was read. Left unread: {', '.join(unread)}."
        report.caveat(TOP, cause, MISSING if set(fitting) - {best} else "")
    return best
