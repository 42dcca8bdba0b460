"""Imports a CSV with django-import-export's defaults. Runs in the peers' environment."""

import sys
from pathlib import Path

import django
import tablib
from django.conf import settings
from django.db import connection, models


def main(database, source):
    settings.configure(
        INSTALLED_APPS=["import_export"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
    )
    django.setup()
    from import_export.resources import modelresource_factory

    class Pokemon(models.Model):  # noqa: DJ008
        name = models.CharField(max_length=100)
        current_hp = models.SmallIntegerField()
        max_hp = models.SmallIntegerField()

        class Meta:
            app_label = "import_export"

    with connection.schema_editor() as editor:
        editor.create_model(Pokemon)
    dataset = tablib.Dataset().load(Path(source).read_text("utf-8"), "csv")
    modelresource_factory(Pokemon)().import_data(dataset, raise_errors=True)
    assert Pokemon.objects.count() == len(dataset)


if __name__ == "__main__":
    main(*sys.argv[1:])
