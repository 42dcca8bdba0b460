"""Choosing what a share link shows."""

from campus.models import Notebook
from config.web.share_form import ShareForm


class ShareNotebookForm(ShareForm):
    class Meta:
        model = Notebook
        fields = ["title", "shows_latest"]

    def clean(self) -> None:
        super().clean()
        if self.data.get("shows") in Notebook.share_choices:
            self.instance.shows = self.data["shows"]
