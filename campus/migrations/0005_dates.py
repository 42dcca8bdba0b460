"""Stored notes take the date written in them, or else their notebook's."""

from codecs import BOM_UTF8
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations
from django.db.models import Max, Min
from django.db.models.functions import Coalesce
from django.utils import timezone

from campus.parsing import LAYOUT
from config.formats.problems import Refused
from config.formats.reading import Upload, read


def _date(apps: Any, schema_editor: object) -> None:
    for notebook in apps.get_model("campus.Notebook").objects.all():
        notebook.files.update(day=timezone.localdate(notebook.changed_at))
        for file in notebook.files.iterator(1):
            with suppress(Refused):
                upload = Upload(file.name, BOM_UTF8 + file.text.encode())
                (parsed,) = read([upload], LAYOUT, skip_bad_lines=True).records
                for day, run in groupby(parsed.entries, attrgetter("day")):
                    lines = [entry.line for entry in run]
                    if day:
                        file.mentions.filter(line__range=(lines[0], lines[-1])).update(day=day)
        on = Coalesce("day", "file__day")
        span = notebook.mentions.aggregate(first_day=Min(on), last_day=Max(on))
        type(notebook).objects.filter(pk=notebook.pk).update(**span)


class Migration(migrations.Migration):
    dependencies = [("campus", "0004_second_week")]

    operations = [migrations.RunPython(_date, migrations.RunPython.noop)]
