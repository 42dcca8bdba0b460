"""The second step: what was read, and the list that it gives."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from config.formats.problems import Problem, Refused
from config.formats.reading import Reading
from config.formats.text import BadValue
from config.imports.choosing import answer_fields, choose_reading, choose_target
from config.imports.forms import ImportForm
from config.imports.outcomes import ImportRequest
from config.imports.previews import table_columns, top_of_list
from config.imports.steps import read_files, revision, with_title
from config.imports.views.base import PendingView


class PreviewView(PendingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._read_and_draw(ImportForm(self.pending.choices, job=self.job))

    def post(self, request: HttpRequest) -> HttpResponse:
        has_target = self.import_request().into is not None
        choices = self.pending.choices
        choose_reading(choices, request.POST, self.job)
        if into := request.POST.get("update"):
            choose_target(choices, into, "update")
        form = ImportForm(choices, job=self.job)
        if not form.is_valid():
            return self._read_and_draw(form)
        self.pending.save_choices(choices)
        if into or (has_target and "confirm" in request.POST):
            return self.leave_for(self.pending.url("plan"))
        if "confirm" in request.POST:
            return self.store(self.has_seen)
        return HttpResponseRedirect(request.path)

    def _read_and_draw(self, form: ImportForm) -> HttpResponse:
        request = self.import_request()
        try:
            reading = read_files(request)
            context = self._describe_list(request, reading)
        except Refused as refused:
            return self.draw_refusal(form, request, refused)
        except BadValue as error:
            return self.draw_refusal(form, request, Refused([Problem("", None, str(error))], []))
        context |= self._describe_source(reading, request, form)
        return self.draw("imports/preview.html", **context)

    def draw_refusal(
        self, form: ImportForm, request: ImportRequest, refused: Refused
    ) -> HttpResponse:
        """Questions come one at a time, and before bad lines, which an answer may put right."""
        context = self._describe_source(refused, request, form)
        if refused.questions:
            context["question"] = question = refused.questions[0]
            is_typed = not question.answers and question.option != "column"
            context["typed"] = form[question.option] if is_typed else None
        else:
            context |= {"refusal": refused, "remarks": refused.caveats}
        return self.draw("imports/preview.html", **context)

    def _describe_list(self, request: ImportRequest, reading: Reading) -> dict[str, object]:
        context: dict[str, object] = {
            "top": top_of_list(self.job, reading),
            "summary": self.job.describe_new(reading),
            "remarks": reading.caveats + reading.warnings,
            "revision": revision(request),
        }
        if not request.into:
            context["title"] = self.job.title_for(with_title(request, reading))
            resembled = self.job.find_resembled(reading)
            if resembled and self.may_write(resembled, "update"):
                context["resembled"] = resembled
        return context

    def _describe_source(
        self, read: Reading | Refused, request: ImportRequest, form: ImportForm
    ) -> dict[str, object]:
        """Show one file: the one that is asked about, or else the first that is a table."""
        question = read.questions[0] if isinstance(read, Refused) and read.questions else None
        tables = {table.source: table for table in read.tables}
        source = question.source if question else next(iter([*tables, *read.openings]), "")
        table = tables.get(source)
        remembered = request.into.read_as if request.into else {}

        shown = {
            "encoding": read.encoding_in_doubt or "likely_encoding" in remembered,
            "date_order": (table and table.dates_in_doubt) or "date_order" in remembered,
        }
        for name in self.job.options_form.base_fields:
            shown[name] = name in self.job.options_offered
        asked = question.option if question else ""
        settings = []
        for name, is_shown in shown.items():
            if name != asked and (is_shown or form.data.get(name)):
                settings.append(form[name])

        opening = read.openings.get(source)
        has_chosen = any(form.data.get(name) for name in answer_fields(self.job))
        return {
            "form": form,
            "target": request.into,
            "source": source,
            "opening": "\n".join(opening.lines) if opening else "",
            "sheets": opening.sheets if opening and asked != "sheet" else [],
            "sheet": opening.sheet if opening else "",
            "columns": table_columns(table, self.job.layout, question) if table else [],
            "settings": settings,
            "has_typed_setting": any(
                not hasattr(each.field.widget, "choices") for each in settings
            ),
            "has_chosen": has_chosen,
        }
