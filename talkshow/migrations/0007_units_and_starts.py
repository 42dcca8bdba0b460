from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import migrations, models
from django.db.models.functions import Round

RULE = "The starting weight must be from 1 to 9,999."


class Migration(migrations.Migration):
    dependencies = [("talkshow", "0006_signups"), ("web", "0006_first_readings")]

    operations = [
        # A generated column can't be altered, nor can a column that it is worked out from.
        migrations.RemoveField("guest", "show_day_weight"),
        migrations.AlterField(
            "guest",
            "starting_weight",
            models.FloatField(
                "starting weight (lb)",
                validators=[MinValueValidator(1, RULE), MaxValueValidator(9999, RULE)],
            ),
        ),
        migrations.AddField(
            "guest",
            "show_day_weight",
            models.GeneratedField(
                verbose_name="show-day weight (lb)",
                expression=Round(models.F("starting_weight") - models.F("days"), 6),
                output_field=models.FloatField(),
                db_persist=True,
            ),
        ),
        migrations.AddField(
            "guest", "diet_start", models.DateField("start of the diet", null=True, blank=True)
        ),
        migrations.AddField(
            "episode",
            "unit",
            models.CharField(
                "weights in",
                max_length=2,
                choices=[("lb", "Pounds"), ("kg", "Kilograms")],
                default="lb",
            ),
        ),
        migrations.AlterField("answer", "starting_weight", models.FloatField()),
    ]
