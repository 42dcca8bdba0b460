"""The second step, which shows what was read and the list that it gives."""

from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from config.formats.problems import Refused
from config.formats.reading import Reading
from config.imports.choosing import answer_fields, choose_reading
from config.imports.forms import ImportForm
from config.imports.previews import lacks_column, table_columns, top_of_list
from config.imports.steps import Import
from config.imports.views.base import PendingView


class PreviewView(PendingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        chosen = self.chosen_import()
        return self._read_and_draw(ImportForm(self.pending.choices, job=self.job), chosen)

    def post(self, request: HttpRequest) -> HttpResponse:
        pending, sent = self.pending, request.POST
        shown = self.chosen_import()
        choose_reading(pending.choices, sent, self.job)
        if "update" in sent:
            pending.choose_target(sent.get("update", ""), "update")
            pending.choices["suggested"] = "on"
        elif "confirm" in sent:
            pending.drop_suggestion()
        form = ImportForm(pending.choices, job=self.job)
        if not form.is_valid():
            return self._read_and_draw(form, shown)
        pending.save_choices()
        if "update" in sent or ("confirm" in sent and pending.into):
            return self.leave_for(pending.url("plan"))
        if "confirm" in sent:
            return self.store(self.has_seen)
        return redirect(request.path)

    def _read_and_draw(self, form: ImportForm, chosen: Import) -> HttpResponse:
        try:
            reading = chosen.read()
            if "suggested" in self.pending.choices:  # Back from the plan offers both ways again.
                chosen.into = None
                reading = chosen.read()
            top = chosen.try_out(reading, lambda export: top_of_list(export, self.job.previewed))
        except Refused as refused:
            return self.draw_preview(form, chosen, refused)
        context: dict[str, object] = {
            "top": top,
            "summary": self.job.describe_new(reading),
            "remarks": reading.caveats + reading.warnings,
            "revision": chosen.revision(),
        }
        if not chosen.into:
            context["title"] = self.job.title_for(chosen.number_paste(reading))
            resembled = self.job.find_resembled(reading)
            if resembled and self.may_write(type(resembled), "update"):
                context["resembled"] = resembled
        return self.draw_preview(form, chosen, reading, **context)

    def draw_preview(
        self, form: ImportForm, chosen: Import, read: Reading | Refused, **context: object
    ) -> HttpResponse:
        """Show one file: the one that is asked about, or else the first that is a table.

        Questions come one at a time, and before bad lines, which an answer may put right.
        """
        tables = {table.source: table for table in read.tables}
        source = next(iter([*tables, *read.openings]), "")
        question = None
        if isinstance(read, Refused) and read.questions:
            question = read.questions[0]
            source = question.source
            if not question.answers and question.option != "column":
                context["typed"] = form[question.option]
        elif isinstance(read, Refused):
            context |= {"refusal": read, "remarks": read.caveats}

        if opening := read.openings.get(source):
            context |= {"opening": opening, "opening_text": "\n".join(opening.lines)}

        in_doubt = set()
        remembered = chosen.into.read_as if chosen.into else {}
        if read.encoding_in_doubt or "likely_encoding" in remembered:
            in_doubt.add("encoding")
        table = tables.get(source)
        if table:
            context["columns"] = table_columns(table, self.job.layout, question)
            context["lacks_column"] = lacks_column(table, self.job.layout)
        if (table and table.dates_in_doubt) or "date_order" in remembered:
            in_doubt.add("date_order")

        own_answers = answer_fields(self.job).intersection(self.job.options_form.base_fields)
        settings: list[BoundField] = []
        for name in ["encoding", "date_order", *sorted(own_answers)]:
            is_wanted = name in in_doubt or form.data.get(name)
            if is_wanted and not (question and question.option == name):
                settings.append(form[name])

        return self.draw(
            "imports/preview.html",
            form=form,
            target=chosen.into,
            question=question,
            source=source,
            settings=settings,
            has_typed_setting=any(each.widget_type == "date" for each in settings),
            offered=[form[name] for name in self.job.options_offered],
            has_chosen=any(map(form.data.get, answer_fields(self.job))),
            **context,
        )
