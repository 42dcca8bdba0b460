"""Forms that edit stored records, and the parts that all forms share."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import BadRequest, ObjectDoesNotExist, ValidationError
from django.forms.renderers import DjangoTemplates
from django.http import Http404, HttpRequest

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import BadValue, digest, quote, read_name, shorten, tidy
from config.web.history.wording import display_value
from config.web.models import Editable

_LINES_NAMED = 5
_DELETED = (
    "Someone else deleted or moved this while you were editing. "
    "What you typed is still here. Send it again to add it anew."
)


class _FocusingField(forms.BoundField):
    """In a form that was refused, the keyboard starts at the first error."""

    def build_widget_attrs(
        self, attrs: dict[str, Any], widget: forms.Widget | None = None
    ) -> dict[str, Any]:
        attrs = super().build_widget_attrs(attrs, widget)
        if self.form.errors and not (widget or self.field.widget).is_hidden:
            visible = self.form.visible_fields()
            wrong = [field for field in visible if field.errors]
            attrs["autofocus"] = self is (wrong or visible)[0]
        return attrs


class FormRenderer(DjangoTemplates):
    bound_field_class = _FocusingField
    form_template_name = "web/form.html"
    field_template_name = "web/field.html"


class DayInput(forms.DateInput):
    """The browser's own date picker."""

    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, "%Y-%m-%d")


class TypedNameField(forms.CharField):
    """A name that is held to the same rules as an imported one."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_NAME_LENGTH, **kwargs)

    def clean(self, value: object) -> str:
        try:
            return read_name(tidy(super().clean(value)))
        except BadValue as error:
            raise ValidationError(self.error_messages.get("invalid", str(error))) from error


def is_ticked(sent: object) -> bool:
    """Return whether a value that was sent means yes. A script may spell out no."""
    return str(sent or "").lower() not in {"", "0", "false", "no", "off"}


class _TickInput(forms.CheckboxInput):
    default = False

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> bool:
        sent = data.get(name)
        if sent in (None, ""):
            return self.default
        return is_ticked(sent)


class TickField(forms.BooleanField):
    """A checkbox for scripts too, whose `off` Django's own would take for a tick.

    An absent or empty value gives `default`. A browser sends nothing for an unticked box, so a
    page puts a hidden `off` before one whose default is True.
    """

    widget = _TickInput

    def __init__(self, *, default: bool = False, **kwargs: Any) -> None:
        super().__init__(required=False, initial=default, **kwargs)
        self.widget.default = default


def refuse_unknown_fields(request: HttpRequest, known: Iterable[str] = ()) -> None:
    """Raise BadRequest for a field that the route would ignore: its sender meant more."""
    known = {*known, "csrfmiddlewaretoken", "token", "_restore"}
    for name in request.POST:
        if name.removeprefix("initial-") not in known:
            raise BadRequest(f"This address takes no field {quote(name)}, so nothing was changed.")


class RevisionMixin:
    """The one way to ask "is this still what you saw?".

    A page sends back the `revision` of what it showed, and its answer counts only while that
    is still the revision. So "Heal 3?" never heals four.
    """

    revision_field: ClassVar[str] = "revision"

    def shown(self) -> object:
        """Return the facts that the answer relies on, as they are now."""
        raise NotImplementedError

    @property
    def revision(self) -> str:
        return digest(self.shown())

    def is_confirmed(self, sent: Mapping[str, object]) -> bool:
        """Return whether the sender has seen things as they are now."""
        return sent.get(self.revision_field) == self.revision

    def is_stale(self, sent: Mapping[str, object]) -> bool:
        """Return whether the sender saw something else. A script that looked at nothing didn't."""
        return self.revision_field in sent and not self.is_confirmed(sent)


class GuardedForm(forms.ModelForm[Any]):
    """Saves only the fields that its user changed, and stops once at one that another did too.

    Bind it inside a transaction: it holds the record's lock until that ends.
    """

    def __init__(
        self, data: Any = None, *args: Any, instance: Editable | None = None, **kwargs: Any
    ) -> None:
        # A form with a prefix is a formset's, whose rows were read under their result's lock.
        if data is not None and instance and instance.pk and not kwargs.get("prefix"):
            try:
                instance.lock()
            except ObjectDoesNotExist as error:
                raise Http404 from error
        super().__init__(data, *args, instance=instance, **kwargs)  # type: ignore[misc]
        self._guarded = [self[name] for name in self.fields if name not in self.declared_fields]
        self._conflicts: dict[str | None, str] = {}
        self.changed_by_another: set[str] = set()
        self._typed: set[str] = set()
        for bound in self._guarded:
            bound.field.show_hidden_initial = bool(self.instance.pk)
            # On Back, a browser would type old values into whichever row now stands there.
            bound.field.widget.attrs["autocomplete"] = "off"
        if self.is_bound and self.instance.pk:
            self._merge()
        elif any(bound.html_initial_name in self.data for bound in self._guarded):
            self._conflicts[None] = _DELETED

    def _merge(self) -> None:
        """Rewrite what was sent as if the form had been drawn from today's record."""
        edited = self.changed_data
        del self.changed_data
        data: Any = copy(self.data)  # A QueryDict, or a plain dict from a formset.
        for bound in self._guarded:
            current = _as_sent(bound)
            shown = data.get(bound.html_initial_name)
            data[bound.html_initial_name] = current
            if shown is None:  # A script saw nothing, and means each value that it sends.
                continue
            if bound.field.has_changed(bound.initial, shown):
                self.changed_by_another.add(bound.name)
            if bound.name in edited and shown != bound.data:
                self._typed.add(bound.name)
                self.check_conflict(bound.name, bound.data)
            else:
                data[bound.html_name] = current
        self.data = data

    def check_conflict(self, name: str, mine: object) -> None:
        """Note a conflict if someone else gave this field another value than `mine`."""
        bound = self[name]
        self._conflicts.pop(name, None)
        if name in self.changed_by_another and bound.field.has_changed(bound.initial, mine):
            self._conflicts[name] = self._conflict(name, _as_sent(bound), mine)

    def was_typed(self, name: str) -> bool:
        """Return whether the user changed this field from what the form showed."""
        if self.instance.pk:
            return name in self._typed
        return name in self.changed_data

    def redraw_with(self, **values: object) -> None:
        """Put these values in place of those sent, for when the form is shown again."""
        self.data = {**dict(self.data.items()), **values}

    def _conflict(self, name: str, theirs: str, mine: object) -> str:
        if "\n" not in theirs:
            return (
                f"Someone else made this {self._in_words(name, theirs)}, and you made it "
                f"{self._in_words(name, mine)}. Save again to keep yours."
            )
        message = "Someone else changed this too. Saving again replaces their text"
        typed = set(str(mine).splitlines())
        lost = [quote(line) for line in theirs.splitlines() if line not in typed]
        if lost:
            message += f", which drops {', '.join(lost[:_LINES_NAMED])}"
        return f"{message}."

    def _in_words(self, name: str, sent: object) -> str:
        try:
            value = self.fields[name].to_python(sent)
        except ValidationError:
            return display_value(sent)
        return self.instance.describe_value(name, value) or display_value(value)

    def clean(self) -> dict[str, Any] | None:
        for name, message in self._conflicts.items():
            self.add_error(name, message)
        return super().clean()


def _as_sent(bound: forms.BoundField) -> str:
    """Return the stored value, as an untouched form would send it."""
    return "" if bound.initial is None else str(bound.field.prepare_value(bound.initial))


class ShareForm(GuardedForm):
    """The title is here because visitors see it, and it may still be the name of a file."""

    class Meta:
        fields = ["title"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.is_bound and "title" not in self.data:  # A script needn't send one.
            del self.fields["title"]

    def save(self, commit: bool = True) -> Any:
        if "title" in self.changed_data:
            self._rename_parts()
        return super().save(commit)

    def _rename_parts(self) -> None:
        """Rename parts such as "OLD TITLE, set 2" too, or they would make the old title public."""
        old = self.initial["title"]
        for parts in self.instance.parts:
            for part in parts.filter(deleted_at=None):
                if part.title.startswith(f"{old}, "):
                    ending = part.title.removeprefix(old)
                    part.title = shorten(self.instance.title + ending, MAX_NAME_LENGTH)
                    part.save(update_fields=["title"])
