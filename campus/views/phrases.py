"""A notebook's extra phrases: typed, or taken up from an offer."""

from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import ModelForm, Textarea, modelform_factory
from django.http import HttpResponse
from django.utils.text import get_text_list
from django.views.generic import UpdateView

from campus.models import Notebook
from campus.views.base import NotebookEditView
from config.formats.text import printable, quote
from config.web.forms import GuardedForm
from config.web.history.recording import CannotChange, Draft, changing
from config.web.views.base import ButtonView, EditView

_OFFERS_SHOWN = 10


class PhrasesView(EditView, UpdateView[Notebook, ModelForm[Notebook]]):
    model = Notebook
    form_class = modelform_factory(
        Notebook, GuardedForm, ["extra_phrases"], widgets={"extra_phrases": Textarea({"rows": 6})}
    )
    template_name = "campus/phrases.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        offers = list(islice(self.object.offers().items(), _OFFERS_SHOWN))
        return super().get_context_data(offers=offers, **kwargs)

    def form_valid(self, form: ModelForm[Notebook]) -> HttpResponse:
        with changing() as change:
            phrases = get_text_list(list(map(quote, form.instance.phrases)), "and")
            change.summary = f"Set the extra phrases to {phrases or 'none'}"
            return super().form_valid(form)


class AddPhraseView(NotebookEditView, ButtonView):
    def act(self, change: Draft) -> None:
        notebook = self.notebook
        phrase = printable(self.request.POST.get("phrase", ""))
        before = notebook.extra_phrases
        notebook.extra_phrases += f"\n{phrase}"
        try:
            notebook.clean()
        except ValidationError as error:
            raise CannotChange(error.messages[0]) from error
        if notebook.extra_phrases == before:
            raise CannotChange(f"{quote(phrase)} is no new phrase.")
        change.summary = f"Added the phrase {quote(phrase)}"
        notebook.save(update_fields=["extra_phrases"])


class DeclinePhraseView(NotebookEditView, ButtonView):
    def act(self, change: Draft) -> None:
        phrase = printable(self.request.POST.get("phrase", ""))
        if phrase not in self.notebook.offers():
            raise CannotChange(f"{quote(phrase)} is no longer on offer.")
        change.summary = f"Declined {quote(phrase)} as a phrase"
        self.notebook.declined.append(phrase)
        self.notebook.save(update_fields=["declined"])
