"""How much one import may hold."""

MEGABYTE = 1024 * 1024
MAX_BYTES = 25 * MEGABYTE
MAX_RECORDS = 250_000
MAX_NAME_LENGTH = 100
MAX_PROBLEMS_LISTED = 100

TOO_LARGE = (
    f"This is over the limit of {MAX_BYTES // MEGABYTE} MB for one import. "
    "Split it into smaller files."
)
TOO_MANY = (
    f"This is over the limit of {MAX_RECORDS:,} records for one import. "
    "Split it into smaller files."
)
