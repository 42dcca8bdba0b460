"""Notes get a new table. The old one only followed from the files, which still hold every note."""

import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.functions.text
import django.db.models.lookups
import django.utils.timezone
from django.db import migrations, models

import campus.ordering
import config.web.fields


class Migration(migrations.Migration):
    dependencies = [("campus", "0009_shows_latest"), ("web", "0007_named_readings")]

    operations = [
        migrations.DeleteModel("Flag"),
        migrations.DeleteModel("Mention"),
        migrations.AddField(
            model_name="notebook",
            name="declined",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="notebook",
            name="renames",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="notefile",
            name="lines",
            field=models.TextField(default="", editable=False),
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField(editable=False)),
                ("place", config.web.fields.NameField(max_length=100)),
                ("comment", models.TextField(blank=True, max_length=100000)),
                ("day", models.DateField(blank=True, null=True, verbose_name="date")),
                (
                    "added",
                    models.DateField(
                        default=django.utils.timezone.localdate,
                        editable=False,
                        verbose_name="day added",
                    ),
                ),
                (
                    "chosen_state",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("under construction", "Under construction"),
                            ("finished", "Finished"),
                            ("neither", "Neither"),
                        ],
                        max_length=18,
                        null=True,
                        verbose_name="state",
                    ),
                ),
                ("search_text", config.web.fields.SearchField("place", "comment", editable=False)),
                ("says_finished", models.BooleanField(default=False, editable=False)),
                ("says_extra_phrase", models.BooleanField(default=False, editable=False)),
                ("phrase_is_in_finish", models.BooleanField(default=False, editable=False)),
                (
                    "on",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Coalesce("day", "added"),
                        output_field=models.DateField(),
                        verbose_name="dated",
                    ),
                ),
                (
                    "matches",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Case(
                            models.When(
                                models.Q(
                                    django.db.models.lookups.GreaterThan(
                                        django.db.models.functions.text.StrIndex(
                                            campus.ordering.AsciiLower("comment"),
                                            models.Value("under construction"),
                                        ),
                                        0,
                                    )
                                ),
                                then=True,
                            ),
                            models.When(says_extra_phrase=True, then=True),
                            models.When(chosen_state="under construction", then=True),
                            default=False,
                        ),
                        output_field=models.BooleanField(),
                        verbose_name="lists its place",
                    ),
                ),
                (
                    "state",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Case(
                            models.When(chosen_state__isnull=False, then=models.F("chosen_state")),
                            models.When(
                                says_extra_phrase=True, then=models.Value("under construction")
                            ),
                            models.When(says_finished=True, then=models.Value("finished")),
                            models.When(
                                models.Q(
                                    django.db.models.lookups.GreaterThan(
                                        django.db.models.functions.text.StrIndex(
                                            campus.ordering.AsciiLower("comment"),
                                            models.Value("under construction"),
                                        ),
                                        0,
                                    )
                                ),
                                then=models.Value("under construction"),
                            ),
                            default=models.Value("neither"),
                        ),
                        output_field=models.CharField(max_length=18),
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="campus.notefile",
                    ),
                ),
                (
                    "notebook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="campus.notebook",
                    ),
                ),
            ],
            options={
                "verbose_name": "note",
            },
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(
                fields=["notebook", "matches", "position", "id"], name="mention_in_order"
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(
                fields=["notebook", "place", "matches", "position"], name="mention_by_place"
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(
                fields=["notebook", "place", "state", "on", "id"], name="mention_by_state"
            ),
        ),
    ]
