from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campus", "0011_notes_from_files")]

    operations = [
        migrations.RemoveField(
            model_name="notebook",
            name="entry_count",
        ),
        migrations.RemoveField(
            model_name="notebook",
            name="first_day",
        ),
        migrations.RemoveField(
            model_name="notebook",
            name="last_day",
        ),
        migrations.RemoveField(
            model_name="notebook",
            name="place_count",
        ),
        migrations.RemoveField(
            model_name="notebook",
            name="site_count",
        ),
        migrations.RemoveField(
            model_name="notefile",
            name="entries",
        ),
        migrations.DeleteModel(
            name="Mark",
        ),
    ]
