import django.core.validators
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inventory", "0006_base_manager"),
    ]

    operations = [
        migrations.AddField(
            model_name="pokemon",
            name="height",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(
                        0, "The height must be from 0 to 9,999."
                    ),
                    django.core.validators.MaxValueValidator(
                        9999, "The height must be from 0 to 9,999."
                    ),
                ],
                verbose_name="height (m)",
            ),
        ),
        migrations.AddField(
            model_name="pokemon",
            name="iv",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0, "The IV must be from 0 to 100."),
                    django.core.validators.MaxValueValidator(100, "The IV must be from 0 to 100."),
                ],
                verbose_name="IV (%)",
            ),
        ),
        migrations.AddField(
            model_name="pokemon",
            name="lucky",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pokemon",
            name="shadow",
            field=models.CharField(
                blank=True,
                choices=[("", "Neither"), ("shadow", "Shadow"), ("purified", "Purified")],
                default="",
                max_length=8,
                verbose_name="shadow or purified",
            ),
        ),
        migrations.AddField(
            model_name="pokemon",
            name="weight",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(
                        0, "The weight must be from 0 to 99,999."
                    ),
                    django.core.validators.MaxValueValidator(
                        99999, "The weight must be from 0 to 99,999."
                    ),
                ],
                verbose_name="weight (kg)",
            ),
        ),
        migrations.AddIndex(
            model_name="pokemon",
            index=models.Index(
                models.F("inventory"),
                models.OrderBy(
                    models.Func("cp", template="COALESCE(%(expressions)s, -1)"), descending=True
                ),
                models.F("id"),
                name="pokemon_by_cp",
            ),
        ),
        migrations.AddIndex(
            model_name="pokemon",
            index=models.Index(
                models.F("inventory"),
                models.OrderBy(
                    models.Func("iv", template="COALESCE(%(expressions)s, -1)"), descending=True
                ),
                models.OrderBy(
                    models.Func("cp", template="COALESCE(%(expressions)s, -1)"), descending=True
                ),
                models.F("id"),
                name="pokemon_by_iv",
            ),
        ),
        migrations.AddIndex(
            model_name="pokemon",
            index=models.Index(
                models.F("inventory"),
                models.OrderBy(
                    models.Func(
                        "search_text",
                        django.db.models.functions.text.Length("name"),
                        arg_joiner=", 1, ",
                        function="SUBSTR",
                        output_field=models.TextField(),
                    )
                ),
                models.OrderBy(
                    models.Func("cp", template="COALESCE(%(expressions)s, -1)"), descending=True
                ),
                models.F("id"),
                name="pokemon_by_name",
            ),
        ),
    ]
