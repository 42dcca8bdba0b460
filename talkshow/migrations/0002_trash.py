from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("talkshow", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="episode",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
