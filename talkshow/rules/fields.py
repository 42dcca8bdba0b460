"""The model field for a weight. It is apart from `weights.py`, which parsers use without Django."""

from collections.abc import Sequence
from typing import Any

from django.db import models

from talkshow.rules.weights import rounded


class PoundsField(models.FloatField[float, float]):
    """Holds pounds, and gives a whole number of them as an int."""

    def from_db_value(self, value: float | None, *args: object) -> float | None:
        return None if value is None else rounded(value)

    def deconstruct(self) -> tuple[str, str, Sequence[Any], dict[str, Any]]:
        """To a migration it is a plain float."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.FloatField", args, kwargs
