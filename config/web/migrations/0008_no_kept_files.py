from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0007_named_readings"),
    ]

    operations = [
        migrations.DeleteModel(
            name="KeptFile",
        ),
    ]
