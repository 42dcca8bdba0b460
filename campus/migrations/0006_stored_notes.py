"""Every file stores its notes. Until it was first changed, only its mentions held them."""

import csv
import io

from django.apps.registry import Apps
from django.db import migrations


def _store_notes(apps: Apps, schema_editor: object) -> None:
    files = apps.get_model("campus.NoteFile").objects
    mentions = apps.get_model("campus.Mention").objects.order_by("pk")
    fields = ["line", "place", "comment", "day", "added", "stamp"]
    for pk in list(files.filter(entries="").values_list("pk", flat=True)):
        # As `campus.notes.pack` did when this was written.
        packed = io.StringIO()
        writer = csv.writer(packed, lineterminator="\n")
        previous = 0
        for line, *rest in mentions.filter(file=pk).values_list(*fields).iterator():
            writer.writerow([line - previous, *rest])
            previous = line
        files.filter(pk=pk).update(entries=packed.getvalue())


class Migration(migrations.Migration):
    dependencies = [("campus", "0005_dates")]

    operations = [migrations.RunPython(_store_notes, migrations.RunPython.noop)]
