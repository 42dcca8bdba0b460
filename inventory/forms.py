from typing import Any

from config.web.forms import GuardedForm
from inventory.models import Pokemon


class PokemonForm(GuardedForm):
    class Meta:
        model = Pokemon
        fields = ["name", "current_hp", "max_hp", "cp", "form"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["form"].help_text = ""
        self.fields["current_hp" if self.instance.pk else "name"].widget.attrs["autofocus"] = True
