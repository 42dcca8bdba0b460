from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="notebook",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
