from collections.abc import Iterable
from typing import Any

from django.db import models, transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from config.web.bulk import in_batches
from config.web.fields import NameField, SearchField, range_constraint, validating, within
from config.web.history.recording import changing
from config.web.models import Member, Result, ResultManager, SearchQuerySet
from inventory import rules
from inventory.ordering import SORTS, STATUS, DisplayOrderQuerySet, Status
from inventory.rules import searching


class Inventory(Result):
    objects = ResultManager.from_queryset(SearchQuerySet)()

    class Meta(Result.Meta):
        verbose_name_plural = "inventories"

    @classmethod
    def today(cls) -> dict[str, object]:
        latest = list(cls.objects.only("title")[:5])
        if not latest:
            return {}
        hurt = Pokemon.objects.needing_healing().filter(inventory__in=cls.objects.all())
        counts = dict(hurt.order_by().values_list("inventory").annotate(Count("pk")))
        total = elsewhere = sum(counts.values())
        inventories = []
        for inventory in latest:
            count = counts.get(inventory.pk, 0)
            inventories.append((inventory, count))
            elsewhere -= count
        return {"hurt": total, "inventories": inventories, "elsewhere": elsewhere}


class PokemonSearchField(SearchField):
    def text_of(self, *values: Any) -> str:
        return rules.search_text_of(*values)


class PokemonQuerySet(DisplayOrderQuerySet):
    @staticmethod
    def holding(text: str, field: str = "search_text") -> Q:
        return searching.condition(text, field)

    def heal(self) -> int:
        """Bring them to their max HP, and return how many needed it."""
        hurt = self.needing_healing()
        with changing() as change:
            change.watch(hurt)
            return hurt.update(current_hp=F("max_hp"))

    # The history moves `changed_at` for what it records. These three can write without it.

    @transaction.atomic
    def update(self, **values: Any) -> int:
        moved = []
        if "inventory" in values or "inventory_id" in values:
            moved = list(self.values_list("pk", flat=True))
        _touch(self.values_list("inventory"))
        count = super().update(**values)
        for pokemon in in_batches(Pokemon.objects.all(), "pk", moved):
            _touch(pokemon.values_list("inventory"))
        return count

    @transaction.atomic
    def bulk_create(self, objs: Iterable["Pokemon"], *args: Any, **kwargs: Any) -> list["Pokemon"]:
        made = super().bulk_create(objs, *args, **kwargs)
        _touch({pokemon.inventory_id for pokemon in made})
        return made

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        _touch(self.values_list("inventory"))
        return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]  # No `Pokemon.objects.delete()`.


def _touch(inventories: Iterable[object]) -> None:
    Inventory._base_manager.filter(pk__in=inventories).update(changed_at=timezone.now())


class Pokemon(Member):
    result_field = "inventory"
    identity = ("name", "max_hp", "form", "cp")

    # The display-order index serves look-ups by inventory.
    inventory = models.ForeignKey(Inventory, models.CASCADE, related_name="pokemon", db_index=False)
    name = NameField()
    search_text = PokemonSearchField("name", "form", "cp")
    current_hp = models.SmallIntegerField("current HP", validators=within(rules.CURRENT_HP))
    max_hp = models.SmallIntegerField("max HP", validators=within(rules.MAX_HP))
    cp = models.SmallIntegerField("CP", null=True, blank=True, validators=within(rules.CP))
    form = NameField(blank=True, default="", help_text="Such as Alola.")
    iv = models.FloatField("IV (%)", null=True, blank=True, validators=within(rules.IV))
    shadow = models.CharField(
        "shadow or purified",
        max_length=8,
        blank=True,
        default="",
        choices={"": "Neither", "shadow": "Shadow", "purified": "Purified"},
    )
    lucky = models.BooleanField(default=False)
    weight = models.FloatField(
        "weight (kg)", null=True, blank=True, validators=within(rules.WEIGHT)
    )
    height = models.FloatField("height (m)", null=True, blank=True, validators=within(rules.HEIGHT))
    # Stored, because SQLite never uses an index on an expression with parameters.
    status = models.GeneratedField(
        expression=STATUS,
        output_field=models.SmallIntegerField(),
        db_persist=True,
        choices=Status,
    )

    objects = PokemonQuerySet.as_manager()

    class Meta:
        verbose_name = verbose_name_plural = "Pokémon"
        base_manager_name = "objects"  # `inventory.pokemon.add()` updates through it.
        indexes = [
            # With the search text at its end, searching never leaves the index.
            models.Index(
                name="pokemon_display_order",
                fields=["inventory", "status", "current_hp", "max_hp", "id", "search_text"],
            ),
            models.Index("inventory", *SORTS["cp"], "id", name="pokemon_by_cp"),
            models.Index("inventory", *SORTS["iv"], "id", name="pokemon_by_iv"),
            models.Index("inventory", *SORTS["name"], "id", name="pokemon_by_name"),
        ]
        constraints = [
            range_constraint("current_hp", rules.CURRENT_HP),
            range_constraint("max_hp", rules.MAX_HP),
            models.CheckConstraint(
                name="pokemon_hp_within_max", condition=Q(current_hp__lte=F("max_hp"))
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def relative_to(cls, values: dict[str, object]) -> dict[str, str]:
        """A full Pokémon's HP is right only while its max stays as it is."""
        if values["current_hp"] == values["max_hp"]:
            return {"current_hp": "max_hp"}
        return {}

    def describe(self) -> str:
        hp = f"{self.current_hp}/{self.max_hp} HP"
        return f"{self.name} ({', '.join([hp, *rules.details(self)])})"

    @property
    def label(self) -> str:
        details = rules.form_and_cp(self.form, self.cp)
        return f"{self.name} ({details})" if details else self.name

    def clean(self) -> None:
        # A value that failed its own check is missing or out of range, and has its message.
        if rules.CURRENT_HP.allows(self.current_hp) and rules.MAX_HP.allows(self.max_hp):
            with validating("current_hp"):
                rules.check_hp(self.current_hp, self.max_hp)
