from campus.flags import Kind
from campus.models import Notebook
from campus.sites import describe_doubt
from config.formats.problems import Problem, ProblemList, Row
from config.formats.text import quote
from config.imports.command import ResultCommand


class Command(ResultCommand):
    help = "Print the places that the notes say are under construction, each once, in order."
    app_label = "campus"

    def remarks(self, result: Notebook) -> list[Problem]:
        problems = ProblemList()
        flags = result.flags.standing().exclude(kind=Kind.WORDING).order_by("file", "line", "pk")
        rows = flags.values_list("file__name", "line", "place", "kind", "cause")
        for name, line, place, kind, cause in rows:
            if kind == Kind.NEAR_MISS:  # Dismissals are stored under its cause's older words.
                cause = f"{quote(place)} is not listed. {describe_doubt(kind, '')}"
            problems.add(name, Row(line, "", []), f"Check this: {cause}")
        return problems.listed()
