from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("talkshow", "0003_reading"),
    ]

    operations = [
        migrations.AddField(
            model_name="guest",
            name="note",
            field=models.CharField(
                blank=True, default="", max_length=500, verbose_name="note for the host"
            ),
        ),
    ]
