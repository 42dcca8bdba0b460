"""The second step, which shows what was read and the list that it gives."""

from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from config.formats.problems import Refused
from config.formats.reading import Reading
from config.imports.choosing import (
    answer_fields,
    choices_for,
    choose_reading,
    forget_reading,
    keep_choices,
)
from config.imports.forms import ImportForm
from config.imports.previews import lacks_column, table_columns, top_of_list, with_same_headings
from config.imports.steps import Import
from config.imports.views.base import PendingView


class PreviewView(PendingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._read_and_draw(self.chosen_import())

    def post(self, request: HttpRequest) -> HttpResponse:
        pending, sent = self.pending, request.POST
        shown = self.chosen_import()
        sources = sent.getlist("source")
        source = sources[0] if sources else ""
        own = choices_for(pending.choices, source)
        choose_reading(own, sent, self.job)
        form = ImportForm(own, job=self.job)
        if not form.is_valid():
            return self._read_and_draw(shown, form=form)
        keep_choices(pending.choices, own, sources)
        pending.choices["shown"] = sent.get("shown", source)
        if "reset" in sent:
            forget_reading(pending.choices, self.job)
        if "update" in sent:
            pending.choose_target(sent.get("update", ""), "update")
            pending.choices["suggested"] = "on"
        elif "confirm" in sent:
            pending.drop_suggestion()
        pending.save_choices()
        if "update" in sent or ("confirm" in sent and pending.into):
            return self.leave_for(pending.url("plan"))
        if "confirm" in sent:
            return self.store(self.has_seen)
        return redirect(request.path)

    def _read_and_draw(self, chosen: Import, form: ImportForm | None = None) -> HttpResponse:
        try:
            reading = chosen.read()
            if "suggested" in self.pending.choices:  # Back from the plan offers both ways again.
                chosen.into = None
                reading = chosen.read()
            top = chosen.try_out(reading, lambda export: top_of_list(export, self.job.previewed))
        except Refused as refused:
            return self.draw_preview(chosen, refused, form)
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
        return self.draw_preview(chosen, reading, form, **context)

    def draw_preview(
        self,
        chosen: Import,
        read: Reading | Refused,
        form: ImportForm | None = None,
        **context: object,
    ) -> HttpResponse:
        """Show one file: the one that is asked about, or picked, or else the first table.

        Questions come one at a time, and before bad lines, which an answer may put right.
        """
        tables = {table.source: table for table in read.tables}
        source = next(iter([*tables, *read.openings]), "")
        if self.pending.choices.get("shown") in read.openings:
            source = str(self.pending.choices["shown"])
        question = None
        if isinstance(read, Refused) and read.questions:
            question = read.questions[0]
            source = question.source
        elif isinstance(read, Refused):
            context |= {"refusal": read, "remarks": read.caveats}

        form = form or ImportForm(choices_for(self.pending.choices, source), job=self.job)
        if question and not question.answers and question.option != "column":
            context["typed"] = form[question.option]
        if len(chosen.uploads) > 1 or "by_file" in chosen.options:
            context |= {"files": list(read.openings), "sources": with_same_headings(source, tables)}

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
