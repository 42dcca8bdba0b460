"""What stands beside each listed place on a notebook's pages."""

from collections.abc import Iterable

from django.db.models import Model, QuerySet

from campus.flags import Kind
from campus.models import Notebook
from campus.places import FlagQuerySet, Mark, Row, Rows
from config.formats.text import quote

_DOUBTS: dict[str, str] = {
    Kind.FINISHED: "A later note calls it finished.",
    Kind.DENIED: "Its note seems to say the opposite.",
    Kind.INSIDE: "Its note has the phrase only inside other words.",
    Kind.TWIN: "{} is listed too.",
    Kind.IN_NAME: "A note has “under construction” in the place's name.",
    Kind.NEAR_MISS: "A note nearly says “under construction”.",
    Kind.WORDING: "A note says {}.",
}


def cited(rows: QuerySet[Model], *fields: str) -> Rows:
    """Mentions or flags with their file's name, but not its text."""
    return rows.values("pk", "place", "file_id", "file__name", "line", *fields)


def as_hints(flags: QuerySet[Model]) -> Rows:
    """What `hint.html` needs of each flag."""
    return flags.values("place", "file_id", "line", "listed", "kind", "subject", "cause")


def describe_doubt(kind: str, subject: str) -> str:
    """In the words of pages. A flag's own `cause` is for commands, and can't be reworded."""
    return _DOUBTS[kind].format(quote(subject))


def notes_on(notebook: Notebook, place: str) -> Rows:
    """The oldest first."""
    notes = notebook.mentions.filter(place=place).dated().order_by("on", "ordinal")
    return cited(notes, "comment", "on")


def with_state(notebook: Notebook, sites: Iterable[Row], standing: FlagQuerySet) -> list[Row]:
    """Add the `mark` that says a place's work is over, or else one `flag` on it, if it has any."""
    places = {site["place"]: site for site in sites}
    marks = {mark.place: mark for mark in closed_marks(notebook, places)}
    doubts = as_hints(standing.on_sites().filter(place__in=places).order_by("place", "pk"))
    flags = {flag["place"]: flag for flag in doubts}
    for place, site in places.items():
        site["mark"] = marks.get(place)
        site["flag"] = None if place in marks else flags.get(place)
    return list(places.values())


def closed_marks(notebook: Notebook, places: Iterable[str] | None = None) -> list[Mark]:
    """The marks that still keep a site out of Now, the latest first."""
    listed = notebook.mentions.matching().name_same_place()
    marks = notebook.marks.closing().filter(listed).order_by("-pk")
    if places is not None:
        marks = marks.filter(place__in=places)
    if not marks:
        return []
    back = notebook.mentions.filter(place__in=marks.values("place")).under_construction_now()
    again = {site["place"] for site in back}
    return [mark for mark in marks if mark.place not in again]
