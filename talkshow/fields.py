"""The model field that guests and sign-up answers keep their weights in."""

from collections.abc import Sequence
from typing import Any

from django.db import models

from talkshow.weights import rounded


class PoundsField(models.FloatField[float, float]):
    """Gives whole pounds as an int."""

    def from_db_value(self, value: float | None, *args: object) -> float | None:
        return None if value is None else rounded(value)

    def deconstruct(self) -> tuple[str, str, Sequence[Any], dict[str, Any]]:
        """To a migration it is a plain float."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.FloatField", args, kwargs
