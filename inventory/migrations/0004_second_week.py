import django.core.validators
from django.db import migrations, models

import config.web.fields
import inventory.models


class Migration(migrations.Migration):
    dependencies = [
        ("inventory", "0003_reading"),
    ]

    operations = [
        migrations.AddField(
            model_name="pokemon",
            name="cp",
            field=models.SmallIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1, "The CP must be from 1 to 9,999."),
                    django.core.validators.MaxValueValidator(
                        9999, "The CP must be from 1 to 9,999."
                    ),
                ],
                verbose_name="CP",
            ),
        ),
        migrations.AddField(
            model_name="pokemon",
            name="form",
            field=config.web.fields.NameField(
                blank=True, default="", help_text="Such as Alola.", max_length=100
            ),
        ),
        migrations.AlterField(
            model_name="pokemon",
            name="search_text",
            field=inventory.models.PokemonSearchField("name", "form", "cp", editable=False),
        ),
    ]
