from typing import Any

from config.web.forms import GuardedForm
from inventory.models import Pokemon


class PokemonForm(GuardedForm):
    class Meta:
        model = Pokemon
        fields = [
            "name",
            "current_hp",
            "max_hp",
            "cp",
            "iv",
            "form",
            "shadow",
            "weight",
            "height",
            "lucky",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self["form"].help_text = ""
        focused = "current_hp" if self.instance.pk else "name"
        self.fields[focused].widget.attrs["autofocus"] = True
        sent = kwargs.get("data")
        if self.instance.pk and sent:
            # A script that doesn't know of these must not clear them.
            for name in ["iv", "shadow", "weight", "height", "lucky"]:
                if name not in sent and f"initial-{name}" not in sent:
                    self.fields[name].disabled = True
