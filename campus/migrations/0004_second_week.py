import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import config.web.fields


def _new_stamp() -> int:
    return int(django.utils.timezone.now().timestamp() * 1_000_000)


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0003_reading"),
    ]

    operations = [
        migrations.AddField(
            model_name="mention",
            name="added",
            field=models.DateField(null=True, verbose_name="day added"),
        ),
        migrations.AddField(
            model_name="mention",
            name="day",
            field=models.DateField(null=True, verbose_name="date written"),
        ),
        migrations.AddField(
            model_name="mention",
            name="stamp",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="notebook",
            name="first_day",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="notebook",
            name="last_day",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="notebook",
            name="shows",
            field=models.CharField(default="list", editable=False, max_length=4),
        ),
        migrations.AddField(
            model_name="notefile",
            name="day",
            field=models.DateField(
                default=django.utils.timezone.localdate,
                help_text="For notes with no date of their own.",
                verbose_name="date",
            ),
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", config.web.fields.NameField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("finished", "Finished"),
                            ("no site", "No site"),
                            ("dismissed", "Dismissed"),
                        ],
                        max_length=9,
                        verbose_name="mark",
                    ),
                ),
                ("cause", models.TextField(default="", editable=False)),
                (
                    "day",
                    models.DateField(default=django.utils.timezone.localdate, verbose_name="date"),
                ),
                ("stamp", models.BigIntegerField(default=_new_stamp, editable=False)),
                (
                    "notebook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="marks",
                        to="campus.notebook",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [models.Index(fields=["notebook", "place"], name="mark_by_place")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "dismissed"), _negated=True),
                        fields=("notebook", "place"),
                        name="one_closing_mark",
                    )
                ],
            },
        ),
    ]
