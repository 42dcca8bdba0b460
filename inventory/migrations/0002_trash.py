from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inventory", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="inventory",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
