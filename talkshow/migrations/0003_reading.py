from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("talkshow", "0002_trash"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="read_as",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="episode",
            name="read_as",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
