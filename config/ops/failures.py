"""Plain words for a database or disk that fails."""

UNREACHABLE = "Lineup can't reach its data."
BUSY = "The database is busy with a long job. Try again in a minute."
_CAUSES = {
    ("disk is full", "no space left", "disk i/o error", "file too large", "quota"): (
        "The disk that holds Lineup's data is full or failing. Free some space and try again."
    ),
    ("readonly", "read-only", "permission denied", "unable to open database"): (
        "Lineup can't write to its data folder: it is read-only or belongs to someone else."
    ),
    ("is locked", "lock timeout"): BUSY,
    ("deadlock",): "Someone else was changing the same records, so nothing was saved. Try again.",
    ("no such table",): "The database is not set up yet. Run the migrate command.",
    ("malformed", "not a database"): "The database is damaged. Restore a backup.",
}


def explain(error: Exception) -> str:
    said = str(error).lower()
    for signs, cause in _CAUSES.items():
        if any(sign in said for sign in signs):
            return cause
    return UNREACHABLE
