"""How much one import may hold."""

MEGABYTE = 1024 * 1024
MAX_BYTES = 25 * MEGABYTE
MAX_RECORDS = 250_000
MAX_FILES = 100
MAX_NAME_LENGTH = 100
MAX_PROBLEMS_LISTED = 100
# These bound the cost of a file that is small in bytes and records, and absurd in shape.
MAX_LINES = 1_500_000
MAX_ROWS = 3 * MAX_RECORDS + 50  # A record may stand between two marker lines, below titles.
MAX_ROW_CELLS = 100_000
MAX_HEADER_CELLS = 1_000  # Headings are sought among so many, in one row and in those above it.
MAX_JSON_VALUES = 2_500_000
MAX_UNPACKED = 6 * MAX_BYTES
MAX_SHEETS = 1_000
MAX_WORKBOOK_CELLS = 8_000_000
MAX_WORKBOOK_MEMORY = 400 * MEGABYTE
MAX_WORKBOOK_SECONDS = 8
MAX_WORKBOOK_WAIT = 30  # Seconds by the clock, which every system can enforce.
# Markdown is far slower to read than plain text.
MAX_MARKDOWN_LENGTH = 1_000_000
MAX_MARKDOWN_LINES = 100_000
SPARE_MARKDOWN_STEPS = 100_000  # Its parser may take these, and one more for each character.

TOO_LARGE = (
    f"This is over the limit of {MAX_BYTES // MEGABYTE} MB for one import. "
    "Split it into smaller files."
)
TOO_MANY = (
    f"This is over the limit of {MAX_RECORDS:,} records for one import. "
    "Split it into smaller files."
)
TOO_MANY_FILES = f"One import takes up to {MAX_FILES} files. Add the rest afterwards."
