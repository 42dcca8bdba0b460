from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inventory", "0002_trash"),
    ]

    operations = [
        migrations.AddField(
            model_name="inventory",
            name="read_as",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
