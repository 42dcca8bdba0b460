from campus.models import Notebook
from campus.rules import excerpt
from config.formats.writers import Export

# A spreadsheet's cell holds 32,767 characters.
_REACH = 16_000


def export(notebook: Notebook, query: str = "") -> Export:
    sites = notebook.mentions.construction_sites().search(query)
    records = sites.values_list("place", "comment", "file__name", "line").iterator()
    rows = ((place, excerpt(comment, _REACH), *where) for place, comment, *where in records)
    lines = sites.values_list("place", flat=True).iterator()
    return Export("campus", notebook.title, ["Place", "Comment", "File", "Line"], rows, lines)
