"""What the history asks of a model. `config.web.models` builds on this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Self, cast

from django.apps import apps
from django.db import models
from django.utils.functional import cached_property, classproperty

from config.formats.text import counted
from config.web.bulk import in_batches

NOT_IN_TRASH = models.Q(deleted_at=None)


class Tracked(models.Model):
    """A result, which has the fields `changed_at` and `deleted_at`, or one of its rows."""

    result_field: ClassVar[str] = ""
    """For a row, the foreign key to its result."""
    parent_field: ClassVar[str] = ""
    """For a result that can be part of another, the foreign key to that one."""
    identity: ClassVar[tuple[str, ...]] = ()
    """The fields by which two in one result or parent are the same thing. Undo never makes two."""
    untracked: ClassVar[tuple[str, ...]] = ()
    """For a row, the fields that follow from its result, whose `recompute` fills them in."""

    class Meta:
        abstract = True

    @classmethod
    def permission(cls, action: str) -> str:
        return f"{cls._meta.app_label}.{action}_{cls._meta.model_name}"

    @classproperty
    def result_model(cls) -> type["Tracked"]:
        """The model of the results that these records are, or are rows of."""
        model = cast(type[Tracked], cls)
        return model.related_model(model.result_field) if model.result_field else model

    @classmethod
    def related_model(cls, foreign_key: str) -> type["Tracked"]:
        return cast(type[Tracked], cls._meta.get_field(foreign_key).related_model)

    @property
    def key(self) -> str:
        """Its name in the history, such as `talkshow.episode:12`."""
        return key_of(type(self), self.pk)

    @property
    def parent_key(self) -> str | None:
        if self.parent_field and (pk := self.serializable_value(self.parent_field)):
            return key_of(self.related_model(self.parent_field), pk)
        return None

    @property
    def parts(self) -> list[models.QuerySet["Tracked"]]:
        """The results whose parent this is, in the trash or not."""
        return [rows for rows in self.dependents([self.pk]) if not rows.model.result_field]

    @classmethod
    def dependents(cls, pks: Iterable[int]) -> list[models.QuerySet["Tracked"]]:
        """Return the records that point at these, as a QuerySet for each model."""
        found = []
        for relation in cls._meta.related_objects:
            records = cls.related_model(relation.name)._base_manager
            found.append(records.filter(**{f"{relation.field.name}__in": pks}))
        return found

    def contents(self) -> list[models.QuerySet["Tracked"]]:
        """Return the records that people are told go with it when it is deleted."""
        return self.dependents([self.pk])

    def as_queryset(self) -> models.QuerySet[Self]:
        return type(self)._base_manager.filter(pk=self.pk)

    @cached_property
    def tally(self) -> str:
        """Its contents in words, such as "2 files and 30 notes". See `prefetch_tallies`."""
        return " and ".join(count_of(rows.model, rows.count()) for rows in self.contents())

    @property
    def label(self) -> str:
        """Its name, with whatever tells it from others of that name."""
        return str(self)

    def describe(self) -> str:
        """Return every value that a form can overwrite, in words."""
        return str(self)

    @classmethod
    def relative_to(cls, values: dict[str, object]) -> dict[str, str]:
        """Return a row's fields that only hold while another, its own or its result's, stays."""
        return {}

    def is_among(self, others: models.QuerySet[Any]) -> bool:
        """Return whether one of these results is this one again, though its `identity` differs."""
        return False

    def recompute(self) -> None:
        """Bring up to date what a result's rows take from it, or raise BadValue."""

    @classmethod
    def describe_edit(cls, name: str, old: object, new: object) -> str:
        """Return words for a change of value, where describing each side alone won't do."""
        return ""

    @classmethod
    def describe_value(cls, name: str, value: object) -> str:
        """Return a field's value in words, where the stored value wouldn't say it well."""
        return ""


def prefetch_tallies(records: Sequence[Tracked]) -> None:
    """Fill in the `tally` of a page of records, with one query for them all."""
    count = models.Func("pk", function="COUNT", output_field=models.IntegerField())
    queries: list[models.QuerySet[Any, Any]] = []
    for record in records:
        for rows in record.contents():
            queries.append(rows.order_by().values_list(models.Value(len(queries)), count))
    if not queries:
        return
    numbered = sorted(queries[0].union(*queries[1:]).order_by())
    counts = (number for _, number in numbered)
    for record in records:
        words = [count_of(rows.model, next(counts)) for rows in record.contents()]
        record.tally = " and ".join(words)


def count_of(model: type[models.Model], number: int) -> str:
    return counted(number, str(model._meta.verbose_name), str(model._meta.verbose_name_plural))


def key_of(model: type[models.Model], pk: object) -> str:
    return f"{model._meta.label_lower}:{pk}"


def model_of(key: str) -> type[Tracked]:
    return cast(type[Tracked], apps.get_model(key.partition(":")[0]))


def results_by_key(keys: Iterable[str]) -> Iterator[models.QuerySet[Tracked]]:
    """Yield QuerySets of the results with these keys, in the trash or not."""
    pks = defaultdict(list)
    for key in keys:
        label, _, pk = key.partition(":")
        pks[label].append(int(pk))
    for label in sorted(pks):
        yield from in_batches(
            model_of(label)._base_manager.order_by("pk"), "pk", sorted(pks[label])
        )


def keys_with_parts(results: Iterable[Tracked]) -> Iterator[str]:
    for result in results:
        yield result.key
        for parts in result.parts:
            for pk in parts.values_list("pk", flat=True):
                yield key_of(parts.model, pk)
