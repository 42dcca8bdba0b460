"""The form of a Share page."""

from typing import Any

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import shorten
from config.web.forms import GuardedForm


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
