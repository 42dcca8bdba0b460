"""Model fields that hold typed values to the same rules as imported ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.numbers import Quantity
from config.formats.text import BadValue, fold, read_name, tidy


@contextmanager
def validating(field: str = "") -> Iterator[None]:
    """Turn a rule's BadValue into a ValidationError, on this field if one is named."""
    try:
        yield
    except BadValue as error:
        if field:  # With a code, a ModelForm would put its own message in this one's place.
            raise ValidationError({field: str(error)}) from error
        raise ValidationError(str(error), code="invalid") from error


class NameField(models.CharField[str, str]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": MAX_NAME_LENGTH, **kwargs})

    def clean(self, value: object, model_instance: models.Model | None) -> str:
        with validating():
            name = tidy(self.to_python(value) or "")
            if name or not self.blank:
                read_name(name, str(self.verbose_name))
        return str(super().clean(name, model_instance))


class SearchField(models.TextField[str, str]):
    """Other fields' text, folded here because databases disagree on case and accents."""

    def __init__(self, *sources: str, **kwargs: Any) -> None:
        self.sources = sources
        super().__init__(**{"editable": False, **kwargs})

    def text_of(self, *values: Any) -> str:
        return fold("\n".join(values))

    def deconstruct(self) -> tuple[str, str, Sequence[str], dict[str, Any]]:
        name, path, _, kwargs = super().deconstruct()
        return name, path, self.sources, kwargs

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        value = self.text_of(*(getattr(model_instance, source) for source in self.sources))
        setattr(model_instance, self.attname, value)
        return value

    def reader(self, fields: Sequence[str]) -> Callable[[Sequence[object]], str]:
        """Return a function that gives this field's value for a row of these fields."""
        present = [fields.index(name) for name in self.sources if name in fields]
        sources = itemgetter(*present)
        if len(present) == 1:
            return lambda row: self.text_of(sources(row))
        return lambda row: self.text_of(*sources(row))


def within(quantity: Quantity) -> list[MinValueValidator | MaxValueValidator]:
    return [
        MinValueValidator(quantity.low, quantity.rule),
        MaxValueValidator(quantity.high, quantity.rule),
    ]


def range_constraint(field: str, quantity: Quantity) -> models.CheckConstraint:
    return models.CheckConstraint(
        name=f"%(class)s_{field}_in_range",
        condition=models.Q(**{f"{field}__range": (quantity.low, quantity.high)}),
        violation_error_message=quantity.rule,
    )
