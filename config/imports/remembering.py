"""The choices about how a result's files are read, remembered for its next one."""

from config.formats.choices import ReadOptions
from config.formats.reading import Reading
from config.web.models import Result


def recall_options(result: Result | None) -> ReadOptions:
    """What was chosen for this result's earlier files, or for its parent's."""
    if not result:
        return {}
    own: ReadOptions = result.read_as
    return recall_options(result.parent) | own


def remember_options(result: Result, reading: Reading, options: ReadOptions) -> None:
    """Columns by heading where there is one, so that a choice outlives a new order of columns."""
    kept: ReadOptions = {}
    if date_order := options.get("date_order"):
        kept["date_order"] = date_order
    if encoding := options.get("likely_encoding"):
        kept["likely_encoding"] = encoding
    if sheet := options.get("sheet") or options.get("likely_sheet"):
        kept["likely_sheet"] = sheet
    chosen = options.get("likely_columns", {}) | options.get("columns", {})
    if chosen and reading.tables:
        table = reading.tables[0]
        kept["headings"] = table.headings
        kept["likely_columns"] = {
            key: table.names[table.positions[key]] if key in table.positions else ""
            for key in chosen
        }
    if kept:
        result.as_queryset().update(read_as=result.read_as | kept)
