"""A notebook's downloads. Each gives a place's status in the words that its page does."""

from collections.abc import Iterator

from campus.models import MentionQuerySet, Notebook
from campus.ordering import Site, Sites
from campus.rules import EXCERPT_REACH, PHRASE, PHRASE_PATTERN, excerpt
from config.formats.writers import Cell, Export

# A spreadsheet's cell holds 32,767 characters.
_REACH = 16_000


def status_of(site: Site) -> str:
    """Return the status of a listed place that has been through `with_dates`."""
    if site["since"]:
        return "Under construction"
    return "Finished" if site["finished_on"] else "Not under construction"


def export(notebook: Notebook, sites: MentionQuerySet | None = None) -> Export:
    """Return the list, or these places of it, with the note that lists each."""
    listing = notebook.mentions.construction_sites() if sites is None else sites

    def rows() -> Iterator[list[Cell]]:
        names = {}
        lines = {}
        for file in notebook.files.defer("text"):
            names[file.pk] = file.name
            lines.update(file.line_numbers())
        fields = ["pk", "place", "comment", "file", "since", "finished_on"]
        for site in listing.with_dates().values(*fields).iterator():
            comment = _listing_comment(notebook, site, _REACH)
            source = [names.get(site["file"]), lines.get(site["pk"])]
            since = site["since"] or site["finished_on"]
            yield [site["place"], comment, *source, status_of(site), since]

    headings = ["Place", "Comment", "File", "Line", "Status", "Since"]
    return Export("campus", notebook.title, headings, rows(), _places(listing))


def export_brief(
    notebook: Notebook, sites: MentionQuerySet, *, now: bool, latest: bool = False
) -> Export:
    """Return these places with their dates if `now`, or else their comments. It names no file."""
    headings = ["Place", "Since", "Last seen", "Status"] if now else ["Place", "Comment", "Status"]
    if latest:
        headings.append("Latest note")

    def rows() -> Iterator[list[Cell]]:
        for site in for_visitors(sites, latest=latest).iterator():
            if now:
                row = [site["place"], site["since"], site["last_seen"], status_of(site)]
            else:
                comment = _listing_comment(notebook, site, EXCERPT_REACH)
                row = [site["place"], comment, status_of(site)]
            if latest and site["since"]:
                row.append(excerpt(site["latest"], EXCERPT_REACH, notebook.pattern) or PHRASE)
            elif latest:
                row.append(None)
            yield row

    return Export("campus", notebook.title, headings, rows(), _places(sites))


def for_visitors(sites: MentionQuerySet, *, latest: bool) -> Sites:
    """Return what a share link may show of these places."""
    fields = ["place", "comment", "since", "last_seen", "finished_on"]
    if latest:
        sites = sites.with_latest_listing()
        fields.append("latest")
    rows: Sites = sites.with_dates().values(*fields)
    return rows


def _places(sites: MentionQuerySet) -> Iterator[str]:
    return sites.values_list("place", flat=True).iterator()


def _listing_comment(notebook: Notebook, site: Site, reach: int) -> str:
    """Return the comment that lists a place, so worded that an import lists the place again."""
    comment = excerpt(site["comment"], reach, notebook.pattern) or PHRASE
    if site["since"] or PHRASE_PATTERN.search(comment):
        return comment
    return f"{comment} (was {PHRASE})"
