"""施工中 lists a place, as “under construction” does."""

from typing import Any

from django.db import migrations, models
from django.db.models.functions import Lower, StrIndex
from django.db.models.lookups import GreaterThan


class AsciiLower(Lower):
    """A frozen copy, which gives the live class's path so that Django sees no change to make."""

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template='LOWER(%(expressions)s COLLATE "C")')

    def deconstruct(self) -> Any:
        return "campus.ordering.AsciiLower", ("comment",), {}


def says(phrase: str) -> models.Q:
    return models.Q(GreaterThan(StrIndex(AsciiLower("comment"), models.Value(phrase)), 0))


def unfinish(apps: Any, schema_editor: Any) -> None:
    """A note no longer says that the work is finished if the rest of it says 施工中."""
    notes = apps.get_model("campus", "Mention").objects.using(schema_editor.connection.alias)
    notes.filter(says_finished=True, comment__contains="施工中").update(
        says_finished=False, phrase_is_in_finish=False
    )


SAYS_A_PHRASE = models.Q(says("under construction"), says("施工中"), _connector="OR")
MATCHES = models.GeneratedField(
    db_persist=True,
    expression=models.Case(
        models.When(SAYS_A_PHRASE, then=True),
        models.When(says_extra_phrase=True, then=True),
        models.When(chosen_state="under construction", then=True),
        default=False,
    ),
    output_field=models.BooleanField(),
    verbose_name="lists its place",
)
STATE = models.GeneratedField(
    db_persist=True,
    expression=models.Case(
        models.When(chosen_state__isnull=False, then=models.F("chosen_state")),
        models.When(
            says_extra_phrase=True,
            phrase_is_in_finish=False,
            then=models.Value("under construction"),
        ),
        models.When(says_finished=True, then=models.Value("finished")),
        models.When(SAYS_A_PHRASE, then=models.Value("under construction")),
        default=models.Value("neither"),
    ),
    output_field=models.CharField(max_length=18),
)
INDEXES = [
    models.Index(name="mention_in_order", fields=["notebook", "matches", "position", "id"]),
    models.Index(name="mention_by_place", fields=["notebook", "place", "matches", "position"]),
    models.Index(name="mention_by_state", fields=["notebook", "place", "state", "on", "id"]),
]


class Migration(migrations.Migration):
    dependencies = [("campus", "0012_no_marks")]

    # Django can't alter a generated column, so both are made again.
    operations = [
        *(migrations.RemoveIndex("mention", index.name) for index in INDEXES),
        migrations.RemoveField("mention", "matches"),
        migrations.RemoveField("mention", "state"),
        migrations.AddField("mention", "matches", MATCHES),
        migrations.AddField("mention", "state", STATE),
        *(migrations.AddIndex("mention", index) for index in INDEXES),
        migrations.RunPython(unfinish, migrations.RunPython.noop),
    ]
