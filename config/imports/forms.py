"""The form behind every job's import page."""

from hashlib import sha256
from typing import Any, Self
from urllib.parse import urlencode

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import QueryDict

from config.formats.choices import ReadOptions
from config.formats.dates import DATE_ORDERS
from config.formats.decoding import ENCODINGS, is_encoding
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import BadValue, to_number
from config.imports.columns import chosen_columns, recall_options, with_answer
from config.imports.file_form import FileForm
from config.imports.jobs import ImportingJob
from config.imports.outcomes import Done, ImportRequest, NeedsConfirmation
from config.imports.plans import Plan
from config.web.forms import TickField, is_ticked
from config.web.kept_files import KeptFile
from config.web.models import Result, new_token
from config.web.pickers import choice_label, with_size

_RESULTS_OFFERED = 50
_ANSWER = "answer-"
_HOW_TO_READ = ["column", "columns_shown", "sheet", "sheet_shown", "date_order", "encoding"]


def confirm_value(plan: Plan | None) -> str:
    """What the field `confirm` must hold."""
    return plan.result.into_value if plan else "new"


def requested_action(sent: QueryDict, job: ImportingJob) -> tuple[type[Result], str]:
    """What a form asks to do, and to which model, for checking permissions before it is read."""
    if not (into := sent.get("instead") or sent.get("into")):
        return job.result_model, "add"
    model = job.result_models[0 if "/" in into else -1]
    if "show" in sent or "answer_rest" in sent:  # Whoever may add to it may see each plan.
        return model, "add_to"
    rewrites = any(is_ticked(sent.get(name)) for name in ["update", "replace", "instead", "again"])
    return model, "replace" if rewrites or sent.get("mode", "add") != "add" else "add_to"


class ImportForm(FileForm):
    """Every step of the page sends the whole form. A button named `show` only turns the page."""

    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token)
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False, label="Title")
    into = forms.CharField(widget=forms.Select, required=False, label="Put it in")
    mode = forms.ChoiceField(
        widget=forms.RadioSelect,
        required=False,
        label="What to do there",
        choices={
            "update": "Update: bring in what has changed",
            "add": "Add: keep everything, and add every row of the file",
            "replace": "Replace: remove everything first",
        },
    )
    keep_edits = TickField(default=True)
    take = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    leave = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    # A script's spelling of the mode.
    update = TickField()
    replace = TickField()
    encoding = forms.CharField(
        widget=forms.Select(choices=[("", "Detect it"), *ENCODINGS.items()]),
        required=False,
        help_text="Choose one if the letters come out wrong.",
    )
    sheet = forms.CharField(required=False, strip=False)
    date_order = forms.ChoiceField(
        required=False,
        label="Dates such as 1/5/2027",
        choices={"": "Choose an order"} | DATE_ORDERS,
    )
    column_answer = forms.CharField(widget=forms.HiddenInput, required=False)
    skip_bad_lines = TickField(label="Skip bad lines and list them")
    again = forms.IntegerField(widget=forms.HiddenInput, required=False, max_value=10**18)

    def __init__(self, *args: Any, job: ImportingJob, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.job = job
        self._job_fields = job.options_form().fields
        self.fields.update(self._job_fields)
        self.options: ReadOptions = {}
        self.column_error = ""
        self.sent = QueryDict(mutable=True)
        self.sent.update(self.data)
        self.data = self.sent
        for name, values in QueryDict(self.sent.get("how_to_read")).lists():
            if name in [*_HOW_TO_READ, *self._job_fields] and name not in self.sent:
                self.sent.setlist(name, values)
        for name in self._job_fields if self.from_the_page else ():  # An empty box says nothing.
            self.sent.setlist(name, [each for each in self.sent.getlist(name) if each.strip()])
        for name, answer in self.sent.copy().items():  # Each question has its own two buttons.
            if name.startswith(_ANSWER) and answer in ("take", "leave"):
                self.sent.appendlist(answer, name.removeprefix(_ANSWER))
        if instead := self.sent.get("instead"):  # The answer to “is this a newer copy?”
            self.sent["into"] = instead
            self.sent["mode"] = "update"
        if self.sent.get("show") == "rest":
            self.sent["skip_bad_lines"] = "on"
        if "suggested" in self.sent and self.sent.get("name") == self.sent["suggested"]:
            self.sent["name"] = ""  # It wasn't typed, and the next file may suggest another.

    @classmethod
    def for_rereading(cls, change: str, *, user: User, **kwargs: Any) -> Self | None:
        """The form as it was sent for this change, if its files are still kept."""
        kept = KeptFile.objects.of(user).filter(change=to_number(change)).defer("data")
        if not (files := sorted(kept, key=lambda file: file.form["position"])):
            return None
        data = {"again": change, "show": "columns", "token": new_token()}
        data["kept"] = " ".join(str(file.pk) for file in files)
        return cls(files[0].form | data, user=user, **kwargs)

    def job_options(self) -> list[forms.BoundField]:
        offered = self.job.options_offered
        return [self[name] for name in self._job_fields if name in offered or self[name].value()]

    def target(self) -> Result | None:
        """The stored result that `into` names."""
        value = str(self["into"].value() or "")
        for model in self.job.result_models:
            result = model._default_manager.filter(pk=to_number(value.rpartition("/")[2])).first()
            if result and result.into_value == value:
                return result
        return None

    def results_offered(self) -> list[tuple[str, str]]:
        """The latest results, and the one chosen, told apart by size and date."""
        chosen = to_number(str(self["into"].value()).rpartition("/")[2])
        found: list[Result] = []
        for model in self.job.result_models:
            latest = model._default_manager.values_list("pk", flat=True)[:_RESULTS_OFFERED]
            found += with_size(model._default_manager.filter(pk__in=[*latest, chosen]))
        found.sort(key=lambda result: result.changed_at, reverse=True)
        return [(each.into_value, choice_label(each)) for each in found]

    def clean_into(self) -> Result | None:
        result = self.target()
        if self.cleaned_data["into"] and not result:
            raise ValidationError(
                "What this was to go into is not there; it may have been deleted. "
                "Choose another, or import it as new."
            )
        return result

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        return str(name and Result._meta.get_field("title").clean(name, None))

    def clean_encoding(self) -> str | None:
        name: str = self.cleaned_data["encoding"]
        if name and not is_encoding(name):
            raise ValidationError("Choose an encoding from the list.")
        return name or None

    def clean(self) -> None:
        data = self.cleaned_data
        if asked := [mode for mode in ["update", "replace"] if data.get(mode)]:
            if asked[1:]:
                raise ValidationError("Update or replace, not both.")
            if "into" in data and not data["into"]:
                raise ValidationError(f"Choose what to {asked[0]}.")
            data["mode"] = asked[0]
        data["mode"] = self.sent["mode"] = data.get("mode") or "add"
        super().clean()
        try:
            self.options = chosen_columns(self.sent, self.job.layout)
        except BadValue as error:
            self.column_error = str(error)
        self.options = with_answer(self.options, data.get("column_answer", ""))
        self.options["job_options"] = {name: data.get(name) for name in self._job_fields}
        if sheet := data.get("sheet"):
            # On the page, the file may have been swapped since its sheet was chosen.
            self.options["likely_sheet" if self.from_the_page else "sheet"] = sheet
        if date_order := data.get("date_order"):
            self.options["date_order"] = date_order

    def receipt_key(self) -> str:
        """The same for the same form with the same contents. A script without a token has none."""
        if not self.cleaned_data["token"]:
            return ""
        digests = [sha256(upload.data).hexdigest() for upload in self.uploads]
        left_out = {"csrfmiddlewaretoken", "kept", "text"}
        choices = sorted(item for item in dict(self.data).items() if item[0] not in left_out)
        return sha256(repr([self.job, digests, choices]).encode()).hexdigest()

    def import_request(self) -> ImportRequest:
        data = self.cleaned_data
        return ImportRequest(
            job=self.job,
            uploads=self.uploads,
            user=self.user,
            encoding=data["encoding"],
            skip_bad_lines=data["skip_bad_lines"],
            options=self.options,
            title=data["name"],
            into=data["into"],
            mode=data["mode"],
            keep_edits=data["keep_edits"],
            take=set(data["take"] or ()),
            leave=set(data["leave"] or ()),
            other_answers={"take": True, "leave": False}.get(self.sent.get("answer_rest", "")),
            again=data["again"],
            from_page=self.from_the_page,
            show_columns=bool(self.column_error) or self.sent.get("show") == "columns",
            as_new="as_new" in self.sent or self.sent.get("show") == "new",
            agrees_to=self._agrees_to,
            receipt_key="" if self._only_looking else self.receipt_key(),
        )

    @property
    def _only_looking(self) -> bool:
        return any(button in self.sent for button in ["show", "instead", "answer_rest"])

    def _agrees_to(self, question: NeedsConfirmation) -> bool:
        plan = question.plan
        if self._only_looking:
            return False
        if self.from_the_page:
            needs_a_yes = bool(plan) or "revision" in self.sent
        else:
            needs_a_yes = bool(plan and plan.mode != "add" and plan.has_anything_to_decide)
        if not needs_a_yes:
            return True
        return self.has_seen(question) and self.sent.get("confirm") == confirm_value(plan)

    def has_seen(self, question: NeedsConfirmation) -> bool:
        """A script that sends no revision takes whatever the plan is."""
        return self.sent.get("revision", question.revision) == question.revision

    def reading_answers(self) -> str:
        """What was chosen about how to read the files, for the other steps to send on."""
        refused = {*self.errors, *(["column"] if self.column_error else [])}
        answers = {name: self.sent.getlist(name) for name in _HOW_TO_READ if name not in refused}
        return urlencode(answers, doseq=True)

    def has_chosen_columns(self) -> bool:
        options = recall_options(self.cleaned_data["into"]) | self.options
        return "likely_columns" in options or bool(self.cleaned_data["column_answer"])

    def keep_for_rereading(self, done: Done) -> None:
        """Files that waited are tied to the change in any case, so that they are erased with it."""
        if done.repeated or not done.change:
            return
        data, reading = self.cleaned_data, done.reading
        rereadable = bool(reading.tables or reading.encoding_in_doubt or data["encoding"])
        sent = {name: data[name] for name in ["encoding", "skip_bad_lines", "keep_edits"]}
        given = {name: self.sent.getlist(name) for name in self._job_fields}
        sent["how_to_read"] = urlencode(given, doseq=True)
        sent["into"] = done.result.into_value
        sent["mode"] = data["mode"] if done.plan else "replace"
        pasted = [
            KeptFile(user=self.user, name=upload.name, data=upload.data)
            for upload in self.uploads[len(self.waiting) :]
        ]
        for position, file in enumerate([*self.waiting, *pasted]):
            if rereadable or file.pk:
                made = not done.plan or file.form.get("made", False)
                file.form = sent | {"made": made, "position": position}
                file.change = done.change
                file.result = done.result.key if rereadable else ""
                file.save()
