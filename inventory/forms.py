from typing import Any

from django import forms

from config.web.forms import GuardedForm
from config.web.import_form import ImportForm
from inventory.models import Inventory, Pokemon


class InventoryImportForm(ImportForm):
    into = forms.ModelChoiceField(
        Inventory.objects.only("title"),
        required=False,
        label="Put them in",
        empty_label="A new inventory",
    )
    replace = forms.BooleanField(
        required=False, label="Replace that inventory's Pokémon instead of adding to them"
    )

    def clean_replace(self) -> bool:
        replace: bool = self.cleaned_data["replace"]
        if replace and not self.cleaned_data.get("into"):
            raise forms.ValidationError("Choose the inventory to replace.")
        return replace


class PokemonForm(GuardedForm):
    class Meta:
        model = Pokemon
        fields = ["name", "current_hp", "max_hp"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["current_hp" if self.instance.pk else "name"].widget.attrs["autofocus"] = True
