from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0002_trash"),
    ]

    operations = [
        migrations.AddField(
            model_name="notebook",
            name="read_as",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="notefile",
            name="entries",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="notefile",
            name="read_as",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
